// Package population makes up players, and streams of their tickets. The same
// seed gives the same ones. It knows the rules' vocabulary, and nothing of the engine.
package population

import (
	"cmp"
	"maps"
	"slices"
)

// A Profile describes a player base. Shares are weights, and need not add up to anything.
type Profile struct {
	Regions map[string]Region `yaml:"regions"`
	MMR     Distribution      `yaml:"mmr"`
	// SkillCorrelation ties hidden skill to starting MMR: at 0 they are unrelated, at 1 equal.
	SkillCorrelation float64 `yaml:"skill_correlation"`

	// PrimaryRoles and SecondaryRoles have a share for each role. Nil makes the queue's roles equal.
	PrimaryRoles   map[string]float64 `yaml:"primary_roles"`
	SecondaryRoles map[string]float64 `yaml:"secondary_roles"`
	// SecondaryRolePct is how many players name a second role.
	SecondaryRolePct float64 `yaml:"secondary_role_pct"`

	// Parties has the share of tickets with one player, with two, and so on.
	Parties []float64 `yaml:"parties"`
	// PartyMMRDeviation is the standard deviation of a friend's MMR around their leader's.
	PartyMMRDeviation float64 `yaml:"party_mmr_deviation"`
}

// A Region is a share of the players, whose latency is normally distributed.
type Region struct {
	Share              float64 `yaml:"share"`
	LatencyMS          float64 `yaml:"latency_ms"`
	LatencyDeviationMS float64 `yaml:"latency_deviation_ms"`
}

// A Distribution is a normal one cut off at Min and Max, or a beta one stretched between them.
type Distribution struct {
	Shape     string  `yaml:"shape" oneof:"normal,beta"`
	Mean      float64 `yaml:"mean"`
	Deviation float64 `yaml:"deviation"`
	Alpha     float64 `yaml:"alpha"`
	Beta      float64 `yaml:"beta"`
	Min       float64 `yaml:"min"`
	Max       float64 `yaml:"max"`
}

// Default returns the player base of the published 5v5 simulation.
func Default() Profile {
	return Profile{
		Regions:           map[string]Region{"KR": {72, 28, 12}, "JP": {18, 48, 12}, "NA": {10, 95, 12}},
		MMR:               Distribution{Shape: "normal", Mean: 1500, Deviation: 280, Alpha: 2, Beta: 2, Min: 700, Max: 2600},
		SecondaryRolePct:  100,
		Parties:           []float64{90, 10},
		PartyMMRDeviation: 100,
	}
}

// SupportAt returns first picks in which support has a percentage, and the other built-in roles share the rest.
func SupportAt(pct float64) map[string]float64 {
	rest := (100 - pct) / 4
	return map[string]float64{"top": rest, "jgl": rest, "mid": rest, "bot": rest, "sup": pct}
}

// In returns the profile with its players spread evenly over other regions, all
// with the latency of its largest one. With no regions it is unchanged.
func (p Profile) In(regions []string) Profile {
	if len(regions) == 0 {
		return p
	}
	largest := slices.MaxFunc(slices.Sorted(maps.Keys(p.Regions)), func(a, b string) int { return cmp.Compare(p.Regions[a].Share, p.Regions[b].Share) })
	like := p.Regions[largest]
	p.Regions = map[string]Region{}
	for _, name := range regions {
		p.Regions[name] = like
	}
	return p
}
