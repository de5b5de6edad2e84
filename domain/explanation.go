package domain

// An Explanation says why a ticket is still searching.
type Explanation struct {
	Summary       string  `json:"summary"` // one plain sentence
	Reason        Reason  `json:"reason"`
	WaitS         float64 `json:"wait_s"`
	MMRWindow     float64 `json:"mmr_window"`     // half-width
	LatencyWindow float64 `json:"latency_window"` // half-width

	// The region's other searching tickets. One outside both windows counts under MMR.
	InReach          int `json:"in_reach"`
	ShutOutByMMR     int `json:"shut_out_by_mmr"`
	ShutOutByLatency int `json:"shut_out_by_latency"`

	// UnfilledSeats names a role once for each seat that nobody in reach picked.
	UnfilledSeats []string `json:"unfilled_seats"`
	// Best is the best line-up so far, if one can be seated.
	Best *Candidate `json:"best,omitempty"`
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
)
