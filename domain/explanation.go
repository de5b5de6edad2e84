package domain

// An Explanation says why a ticket is still searching.
type Explanation struct {
	// Queues has one for each queue of a ticket that lists them, and each of those names its Queue.
	// The other fields are then those of the queue in which a match is nearest.
	Queues []Explanation `json:"queues,omitempty"`
	Queue  string        `json:"queue,omitempty"`

	Summary       string  `json:"summary"` // in a player's words
	Reason        Reason  `json:"reason"`
	WaitS         float64 `json:"wait_s"`
	MMRWindow     float64 `json:"mmr_window"`     // half-width
	LatencyWindow float64 `json:"latency_window"` // half-width

	// The region's other searching tickets. One outside both windows counts under MMR.
	InReach          int `json:"in_reach"`
	ShutOutByMMR     int `json:"shut_out_by_mmr"`
	ShutOutByLatency int `json:"shut_out_by_latency"`

	// ShutOutByRules counts those inside both that a rule keeps from this ticket, and Rules has them by rule, most first.
	ShutOutByRules int          `json:"shut_out_by_rules,omitempty"`
	Rules          []RuleEffect `json:"rules,omitempty"`
	// Rule names the one that the summary blames, if any.
	Rule string `json:"rule,omitempty"`
	// Failures has the expressions that failed for some of the players near it, which counts as false.
	Failures []RuleFailure `json:"failures,omitempty"`
	// Sites has the ticket's, best first. Tickets that share no open one count as shut out by latency.
	Sites []SiteReach `json:"sites,omitempty"`
	// Needed is the fewest players with which a match may start now.
	Needed int `json:"needed,omitempty"`

	// UnfilledSeats names a role once for each seat that nobody in reach picked.
	UnfilledSeats []string `json:"unfilled_seats"`
	// Best is the best line-up so far, if one can be seated.
	Best *Candidate `json:"best,omitempty"`
}

// A RuleEffect is what one rule does to a waiting ticket.
type RuleEffect struct {
	Rule    string `json:"rule"`
	ShutOut int    `json:"shut_out"` // tickets
	// RelaxesInS is when it next gives way, or 0 if it never does.
	RelaxesInS float64 `json:"relaxes_in_s,omitempty"`
}

// A RuleFailure is how a rule's expression failed as it ran.
type RuleFailure struct {
	Rule  string `json:"rule"`
	Error string `json:"error"`
}

// A SiteReach is how a site stands to a waiting ticket.
type SiteReach struct {
	Site   string  `json:"site"`
	PingMS float64 `json:"ping_ms"`
	Open   bool    `json:"open"`
	// OpensInS is 0 for a site that is open, or that waiting will not open.
	OpensInS float64 `json:"opens_in_s,omitempty"`
	Failing  bool    `json:"failing,omitempty"`
}

// A Candidate is a line-up that has not started.
type Candidate struct {
	Tickets []string `json:"tickets"`
	Cost    Cost     `json:"cost"`
	// Lacks is how far it is from starting: in credit, or for the narrowing search in MMR.
	Lacks float64 `json:"lacks"`
}

// What a waiting or timed-out ticket lacks.
const (
	ReasonTooFewPlayers Reason = "too_few_players"
	ReasonMissingRoles  Reason = "missing_roles"
	ReasonPartySizes    Reason = "party_sizes"
	ReasonNoFairMatch   Reason = "no_fair_match"
	ReasonBlockedByRule Reason = "blocked_by_rule"
	ReasonNoSite        Reason = "no_site"
)
