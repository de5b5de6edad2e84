package domain

import "time"

// BandRules shape a region's plane and the layouts over it.
type BandRules struct {
	CellMMR       float64 `yaml:"cell_mmr" range:"25,5000"`
	CellLatencyMS float64 `yaml:"cell_latency_ms" range:"6,1000"`
	// MaxShare caps one band's share of a region's tickets, in the layouts that learn.
	MaxShare float64 `yaml:"max_share" range:"0.01,1"`
	// Relearn is the least time between two partitions. At 0s the first one stays.
	Relearn time.Duration `yaml:"relearn" range:"0s,24h"`
	// Ranges declares, by region, where its tickets can be.
	Ranges map[string]Range `yaml:"ranges"`
}

// A Range is the part of the plane that a region's tickets must lie in.
type Range struct {
	MinMMR       float64 `yaml:"min_mmr" range:"0,5000"`
	MaxMMR       float64 `yaml:"max_mmr" range:"0,5000"`
	MinLatencyMS float64 `yaml:"min_latency_ms" range:"0,1000"`
	MaxLatencyMS float64 `yaml:"max_latency_ms" range:"0,1000"`
}

var wholePlane = Range{MaxMMR: MaxMMR, MaxLatencyMS: MaxLatencyMS}

// Range returns a region's declared range, or else the whole plane.
func (b BandRules) Range(region string) Range {
	if len(b.Ranges) == 0 {
		return wholePlane // and spares each ticket the start of a map's walk
	}
	for name, r := range b.Ranges {
		if sameName(name, region) {
			return r
		}
	}
	return wholePlane
}

// ProtectionRules set how a game off their role protects a player in the next ones.
type ProtectionRules struct {
	Secondary float64 `yaml:"secondary" range:"0,1000"` // gained from a secondary role
	Autofill  float64 `yaml:"autofill" range:"0,1000"`  // gained from an autofill
	Keep      float64 `yaml:"keep" range:"0,0.99"`      // share that lasts through a game
}

// ClassicRules are the constants of the classic search.
type ClassicRules struct {
	Anchors        int           `yaml:"anchors" range:"1,1000"`
	Pool           int           `yaml:"pool" range:"1,20"`
	ForceSecondDuo bool          `yaml:"force_second_duo"`
	MMRUnit        float64       `yaml:"mmr_unit" range:"0.01,1e9"`
	LatencyUnit    float64       `yaml:"latency_unit" range:"0.01,1e9"`
	DuoUnit        float64       `yaml:"duo_unit" range:"0.01,1e9"`
	RoleUnit       float64       `yaml:"role_unit" range:"0.01,1e9"`
	WaitCap        time.Duration `yaml:"wait_cap" range:"1ms,168h"`
	Secondary      float64       `yaml:"secondary" range:"0,1e6"`
	Autofill       float64       `yaml:"autofill" range:"0,1e6"`
	Ticket         TicketWeights `yaml:"ticket,flow"`
	Group          GroupWeights  `yaml:"group,flow"`
	Match          MatchWeights  `yaml:"match,flow"`
}

// TicketWeights rank the tickets around a classic anchor.
type TicketWeights struct {
	MMR     float64 `yaml:"mmr" range:"0,1e6"`
	Latency float64 `yaml:"latency" range:"0,1e6"`
	Wait    float64 `yaml:"wait" range:"0,1e6"`
	Rarity  float64 `yaml:"rarity" range:"0,1e6"`
}

// GroupWeights choose a match's players from a classic pool.
type GroupWeights struct {
	MMR     float64 `yaml:"mmr" range:"0,1e6"`
	Latency float64 `yaml:"latency" range:"0,1e6"`
	Duos    float64 `yaml:"duos" range:"0,1e6"`
	Wait    float64 `yaml:"wait" range:"0,1e6"`
}

// MatchWeights split a classic group into teams.
type MatchWeights struct {
	MMR     float64 `yaml:"mmr" range:"0,1e6"`
	Latency float64 `yaml:"latency" range:"0,1e6"`
	Duos    float64 `yaml:"duos" range:"0,1e6"`
	Roles   float64 `yaml:"roles" range:"0,1e6"`
}

// NarrowingRules are the constants of the narrowing search. After each
// provisional team the bound becomes (1-Keep) × (Goal-Margin) + Keep × its spread.
type NarrowingRules struct {
	Measure  string        `yaml:"measure" oneof:"range,stddev"`
	Start    float64       `yaml:"start" range:"0,5000"`
	Goal     float64       `yaml:"goal" range:"0,5000"`
	Margin   float64       `yaml:"margin" range:"0,5000"`
	Keep     float64       `yaml:"keep" range:"0,1"`
	Deadline time.Duration `yaml:"deadline" range:"0s,168h"`
}

// EloRules are the constants of Elo.
type EloRules struct {
	K     float64 `yaml:"k" range:"0,1000"`
	Scale float64 `yaml:"scale" range:"1,1e6"`
}

// OpenSkillRules are the constants of Weng–Lin, on the MMR scale.
type OpenSkillRules struct {
	Sigma float64 `yaml:"sigma" range:"1,5000"` // a newcomer's uncertainty
	Beta  float64 `yaml:"beta" range:"1,5000"`  // luck in one game
	Tau   float64 `yaml:"tau" range:"0,5000"`   // drift between games
}
