package domain

import "time"

// A Period is what one row of a [Report] covers.
type Period string

// The periods. A day is one of UTC.
const (
	ByHour         Period = "hour"
	ByDay          Period = "day"
	ByRulesVersion Period = "rules_version"
)

// A ReportQuery selects hourly sums by those of its fields that are set.
type ReportQuery struct {
	Queue, Region string
	// Since and Until select each hour that has a moment at or after the one, and before the other.
	Since, Until time.Time
	// By is [ByHour] unless it is set.
	By Period
}

// A Report says how matchmaking went, over as much as the last 90 days.
type Report struct {
	By Period `json:"by" enum:"hour,day,rules_version"`
	// Rows has each period in which anything happened, oldest first.
	Rows  []ReportRow `json:"rows"`
	Total ReportRow   `json:"total"`
	// Calibration has the favourites of all the rows, in bins of five points of their chance.
	Calibration []Favourites `json:"calibration"`
	// RulesChanges has each kept version that replaced another within the hours asked for, oldest first.
	RulesChanges []RulesVersion `json:"rules_changes"`
}

// A ReportRow sums up one period. A figure that has nothing behind it is nil.
type ReportRow struct {
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
	// RulesVersion is set in a report by version. RulesVersions has all that the row's figures came from.
	RulesVersion  int   `json:"rules_version,omitempty"`
	RulesVersions []int `json:"rules_versions"`

	Tickets   int `json:"tickets"` // created
	Cancelled int `json:"cancelled"`
	TimedOut  int `json:"timed_out"`
	// Matches became ready, and have not been aborted since. Given counts those of them that had given teams.
	Matches int `json:"matches"`
	Given   int `json:"given"`
	Aborted int `json:"aborted"`

	// Players took a seat in such a match from a ticket. The waits and the fits are theirs.
	Players     int      `json:"players"`
	WaitMeanS   *float64 `json:"wait_mean_s,omitempty"`
	WaitP50S    *float64 `json:"wait_p50_s,omitempty"`
	WaitP90S    *float64 `json:"wait_p90_s,omitempty"`
	WaitP99S    *float64 `json:"wait_p99_s,omitempty"`
	PrimaryPct  *float64 `json:"primary_pct,omitempty"`
	AutofillPct *float64 `json:"autofill_pct,omitempty"`

	// These are means over the matches that were not given, each as it started.
	MMRSpread       *float64 `json:"mmr_spread,omitempty"`
	LatencySpreadMS *float64 `json:"latency_spread_ms,omitempty"`
	TeamGap         *float64 `json:"team_gap,omitempty"`

	Favourites
}

// Favourites sets how often the team with the best chance won against how often it should have.
type Favourites struct {
	// Results counts those of matches that had a favourite, and that count.
	Results              int      `json:"results"`
	FavouriteWonPct      *float64 `json:"favourite_won_pct,omitempty"`
	FavouriteExpectedPct *float64 `json:"favourite_expected_pct,omitempty"`
}

// A RulesVersion names one version of a service's rules.
type RulesVersion struct {
	Version int `json:"version"`
	// At is when it was stored. It is zero if an earlier release did that.
	At time.Time `json:"at,omitzero"`
}
