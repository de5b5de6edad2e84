// Package population makes up players, and streams of their tickets. The same
// seed gives the same ones. It knows the rules' vocabulary, and nothing of the engine.
package population

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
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

	// RoleSets, in place of two picks, has the share of players who pick one role, two, and so on, by PrimaryRoles.
	RoleSets []float64 `yaml:"role_sets"`
	// RoleMMRDeviation is the standard deviation of a player's rating in each role around their MMR.
	RoleMMRDeviation float64 `yaml:"role_mmr_deviation"`

	// Cities and Sites give the pings in a queue with sites.
	Cities map[string]City  `yaml:"cities"`
	Sites  map[string]Place `yaml:"sites"`

	Tags  map[string]Tag `yaml:"tags"`
	Avoid Avoidance      `yaml:"avoid"`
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
		Avoid:             Avoidance{IDs: 10, Among: 1000},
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
	byShare := func(a, b string) int { return cmp.Compare(p.Regions[a].Share, p.Regions[b].Share) }
	largest := slices.MaxFunc(slices.Sorted(maps.Keys(p.Regions)), byShare)
	like := p.Regions[largest]
	p.Regions = map[string]Region{}
	for _, name := range regions {
		p.Regions[name] = like
	}
	return p
}

// For returns the profile in a queue's own regions, and as [Profile.Completed] for it.
func (p Profile) For(q *domain.Queue) Profile {
	p, _ = p.In(RegionsOf(q)).Completed(q)
	return p
}

// RegionsOf returns the regions that a queue asks for, if any. Sites make one region of the world.
func RegionsOf(q *domain.Queue) []string {
	if len(q.Sites) > 0 && len(q.Regions) == 0 {
		return []string{domain.GlobalRegion}
	}
	return q.Regions
}

// Completed returns the profile with the places and tags that a queue needs, and a sentence on each kind that was
// made up.
func (p Profile) Completed(q *domain.Queue) (_ Profile, madeUp []string) {
	if len(q.Sites) > 0 {
		if guessed := p.placeSites(q); guessed != nil {
			madeUp = append(madeUp, "The scenario does not say where these sites are, so they were put at airports: "+
				strings.Join(guessed, ", ")+". Give population.sites.")
		}
	}
	if names := p.makeUpTags(q); names != nil {
		madeUp = append(madeUp, "The scenario does not draw these tags, so their values were made up: "+
			strings.Join(names, ", ")+". Give population.tags.")
	}
	return p, madeUp
}

// Knowing returns the profile with the sites of another as well as its own, and with its cities if it has none.
func (p Profile) Knowing(other Profile) Profile {
	sites := map[string]Place{}
	maps.Copy(sites, other.Sites)
	maps.Copy(sites, p.Sites)
	p.Sites = sites
	if len(p.Cities) == 0 {
		p.Cities = other.Cities
	}
	return p
}
