package domain

// QueueStats sums up one queue.
type QueueStats struct {
	Name    string        `json:"name"`
	Tickets int           `json:"tickets"` // searching
	Players int           `json:"players"`
	Regions []RegionStats `json:"regions"`
	// AcceptingPlayers and PlacingPlayers are the sums of its regions'.
	AcceptingPlayers int `json:"accepting_players,omitempty"`
	PlacingPlayers   int `json:"placing_players,omitempty"`

	// What a ticket for this queue may ask for.
	Roles          []string `json:"roles"`           // each name once; empty without roles
	AllowedRegions []string `json:"allowed_regions"` // empty if any name will do
	MaxParty       int      `json:"max_party"`
	AllowedSites   []string `json:"allowed_sites,omitempty"` // empty without sites; "*" if any name will do
	// Teams are those of a full match.
	Teams []TeamStats `json:"teams,omitempty"`
	// Closed means that it is being drained, and takes no new tickets.
	Closed bool `json:"closed,omitempty"`
	// PlacementFailing is set if it is in one of the regions.
	PlacementFailing bool `json:"placement_failing,omitempty"`
}

// TeamStats describes Count like teams.
type TeamStats struct {
	Name  string   `json:"name,omitempty"`
	Count int      `json:"count"`
	Seats int      `json:"seats"`
	Roles []string `json:"roles,omitempty"`
}

// SiteStats sums up one site of a region.
type SiteStats struct {
	Name string `json:"name"`
	// Tickets counts the searching tickets whose best site it is.
	Tickets int `json:"tickets"`
	// PlacingPlayers wait for a server there.
	PlacingPlayers int `json:"placing_players,omitempty"`
	// Matches and PingMS, which is their seats' mean, are of the matches that [RecentStats] describes.
	Matches int     `json:"matches"`
	PingMS  float64 `json:"ping_ms"`
	// Failing means that placement keeps failing there, so matches go elsewhere.
	Failing bool `json:"failing,omitempty"`
}

// RegionStats sums up one region of a queue.
type RegionStats struct {
	Name        string  `json:"name"`
	Node        string  `json:"node,omitempty"` // its owner, in a cluster
	Tickets     int     `json:"tickets"`        // searching
	Players     int     `json:"players"`
	OldestWaitS float64 `json:"oldest_wait_s"`
	// AcceptingPlayers are in a ready check, and PlacingPlayers wait for a server. Neither are among Players.
	AcceptingPlayers int     `json:"accepting_players,omitempty"`
	PlacingPlayers   int     `json:"placing_players,omitempty"`
	LongestPlacingS  float64 `json:"longest_placing_s,omitempty"`
	// Unreachable means that its owner in a cluster did not answer, so only its name is known.
	Unreachable bool `json:"unreachable,omitempty"`

	Recent     RecentStats `json:"recent"`
	Roles      []RoleStats `json:"roles"`
	ShortRoles []string    `json:"short_roles"` // worth a reward, scarcest first
	Sites      []SiteStats `json:"sites,omitempty"`
	// RoleSample is how many players Roles rests on. With TooFewToTell, ShortRoles may be mere chance, empty or not.
	RoleSample   int  `json:"role_sample,omitempty"`
	TooFewToTell bool `json:"too_few_to_tell,omitempty"`
	// PlacementFailing means that game servers cannot be had, at one site or at all.
	PlacementFailing bool `json:"placement_failing,omitempty"`
	// HeldBack says, by rule, how many of the first 32 tickets in line it keeps from others. It is a few seconds old.
	HeldBack map[string]int `json:"held_back,omitempty"`
	// Offers counts the running matches that offer seats.
	Offers int `json:"offers,omitempty"`
}

// RecentStats describes the matches that became ready in the last five minutes, and have not been aborted.
type RecentStats struct {
	Matches          int     `json:"matches"`
	Aborted          int     `json:"aborted,omitempty"` // in that time, and in no other figure
	MatchesPerMinute float64 `json:"matches_per_minute"`
	WaitP50S         float64 `json:"wait_p50_s"`
	WaitP90S         float64 `json:"wait_p90_s"`
	WaitP99S         float64 `json:"wait_p99_s"`
	TeamGap          float64 `json:"team_gap"`
	PrimaryPct       float64 `json:"primary_pct"`
	AutofillPct      float64 `json:"autofill_pct"`
	EvenPartiesPct   float64 `json:"even_parties_pct"`
	ShortPct         float64 `json:"short_pct,omitempty"` // started with open seats
}

// RoleStats sets a role's supply against its demand.
type RoleStats struct {
	Role string `json:"role"`
	// SupplyPct is its share of recent arrivals' first picks, or of the waiting players' where arrivals are few.
	SupplyPct float64 `json:"supply_pct"`
	// DemandPct is its share of a match's seats.
	DemandPct float64 `json:"demand_pct"`
}

// A Plane is a region's MMR × latency plane: where its tickets are, and which band owns what.
type Plane struct {
	Layout        Layout  `json:"layout"`
	CellMMR       float64 `json:"cell_mmr"`
	CellLatencyMS float64 `json:"cell_latency_ms"`
	// Cells covers the smallest rectangle that holds every searching ticket.
	Cells []Cell `json:"cells"`

	Bands      int `json:"bands"`      // that have an actor now
	Broadcasts int `json:"broadcasts"` // changes told to a band other than their owner, so far
	Wakeups    int `json:"wakeups"`    // sleeps that an arrival or the time ended, so far
	Searches   int `json:"searches"`   // anchors handed to a matcher, so far
	// Sites names each row in a queue with sites, where a ticket lies in the row of its best.
	Sites []string `json:"sites,omitempty"`
	// BusiestBandPct is the largest share of the tickets so far that one band served.
	BusiestBandPct float64 `json:"busiest_band_pct"`
}

// A Cell is one square of a [Plane], counted from MMR 0 and latency 0.
type Cell struct {
	Column  int `json:"column"`
	Row     int `json:"row"`
	Band    int `json:"band"` // -1 if disabled
	Tickets int `json:"tickets"`
}

// A RegionView is a close look at one region. Its size does not grow with the queue.
type RegionView struct {
	RegionStats
	Plane Plane `json:"plane"`
	// Matches are the last few that formed, newest first, as they are now. None is aborted.
	Matches []Match `json:"matches"`
	// Provisional lists the tickets of the narrowing search's best team so far.
	Provisional []string `json:"provisional,omitempty"`
}

// A WaitQuery asks for estimates before queueing.
type WaitQuery struct {
	Queue     string  `json:"queue,omitempty"`
	Region    string  `json:"region"`
	MMR       float64 `json:"mmr"`
	LatencyMS float64 `json:"latency_ms"`
	// Pings stand in place of LatencyMS, in a queue with sites.
	Pings     *Pings `json:"pings,omitempty"`
	PartySize int    `json:"party_size,omitempty"` // 0 means 1
}

// Pings are milliseconds, by site.
type Pings map[string]float64

// A RoleEstimate is the wait for one first pick. A party, or a queue without
// roles, has a single one with no role.
type RoleEstimate struct {
	Role     string    `json:"role,omitempty"`
	Estimate *Estimate `json:"estimate,omitempty"` // nil with no data
}
