package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

const (
	maxCities    = 1000
	maxTagShares = 1000
	maxTagNumber = 1e12
)

func checkRegions(regions map[string]population.Region) error {
	var shares []float64
	for _, name := range slices.Sorted(maps.Keys(regions)) {
		r := regions[name]
		key := "population.regions." + name
		err := cmp.Or(
			within(key+".latency_ms", r.LatencyMS, 0, domain.MaxLatencyMS),
			within(key+".latency_deviation_ms", r.LatencyDeviationMS, 0, domain.MaxLatencyMS),
		)
		if err != nil {
			return err
		}
		shares = append(shares, r.Share)
	}
	return cmp.Or(atMost("population.regions", len(regions), domain.MaxRegions), checkShares("population.regions", shares))
}

func checkProfile(p population.Profile) error {
	err := cmp.Or(
		within("population.mmr.min", p.MMR.Min, 0, domain.MaxMMR),
		within("population.mmr.max", p.MMR.Max, p.MMR.Min, domain.MaxMMR),
		within("population.skill_correlation", p.SkillCorrelation, 0, 1),
		within("population.secondary_role_pct", p.SecondaryRolePct, 0, 100),
		within("population.party_mmr_deviation", p.PartyMMRDeviation, 0, domain.MaxMMR),
		within("population.role_mmr_deviation", p.RoleMMRDeviation, 0, domain.MaxMMR),
		checkShape(p.MMR), checkShares("population.parties", p.Parties),
	)
	if len(p.RoleSets) > 0 {
		err = cmp.Or(err, checkShares("population.role_sets", p.RoleSets))
	}
	if len(p.PrimaryRoles) > 0 {
		err = cmp.Or(err, checkShares("population.primary_roles", slices.Sorted(maps.Values(p.PrimaryRoles))))
	}
	if len(p.SecondaryRoles) > 0 {
		err = cmp.Or(err, checkShares("population.secondary_roles", slices.Sorted(maps.Values(p.SecondaryRoles))))
	}
	return err
}

func checkShape(d population.Distribution) error {
	switch d.Shape {
	case "normal":
		return cmp.Or(
			within("population.mmr.mean", d.Mean, d.Min, d.Max),
			within("population.mmr.deviation", d.Deviation, 0, domain.MaxMMR),
		)
	case "beta":
		return cmp.Or(within("population.mmr.alpha", d.Alpha, 0.1, 1000), within("population.mmr.beta", d.Beta, 0.1, 1000))
	}
	return domain.ErrInvalid.Errorf("%q is not one of normal, beta", d.Shape).In("population.mmr.shape")
}

func checkPlace(key string, latitude, longitude float64) error {
	return cmp.Or(within(key+".latitude", latitude, -90, 90), within(key+".longitude", longitude, -180, 180))
}

func checkWorld(p population.Profile) error {
	err := cmp.Or(
		atMost("population.sites", len(p.Sites), domain.MaxSites),
		atMost("population.cities", len(p.Cities), maxCities),
	)
	for _, name := range slices.Sorted(maps.Keys(p.Sites)) {
		err = cmp.Or(err, checkPlace("population.sites."+name, p.Sites[name].Latitude, p.Sites[name].Longitude))
	}
	var shares []float64
	for _, name := range slices.Sorted(maps.Keys(p.Cities)) {
		city := p.Cities[name]
		key := "population.cities." + name
		shares = append(shares, city.Share)
		err = cmp.Or(err,
			checkPlace(key, city.Latitude, city.Longitude),
			atMost(key+".pings", len(city.Pings), domain.MaxSites),
		)
		for _, site := range slices.Sorted(maps.Keys(city.Pings)) {
			err = cmp.Or(err, within(key+".pings."+site, city.Pings[site], 0, domain.MaxLatencyMS))
		}
	}
	if len(shares) > 0 {
		err = cmp.Or(err, checkShares("population.cities", shares))
	}
	return err
}

func checkTags(p population.Profile) error {
	err := cmp.Or(
		atMost("population.tags", len(p.Tags), domain.MaxTags),
		within("population.avoid.players_pct", p.Avoid.PlayersPct, 0, 100),
		within("population.avoid.ids", p.Avoid.IDs, 1, domain.MaxTagValues),
		within("population.avoid.among", p.Avoid.Among, 1, MaxTickets),
	)
	for _, name := range slices.Sorted(maps.Keys(p.Tags)) {
		err = cmp.Or(err, checkTag("population.tags."+name, p.Tags[name]))
	}
	return err
}

func checkTag(key string, t population.Tag) error {
	if len(t.Values) == 0 {
		if len(t.Lengths) > 0 || t.RequirePct > 0 {
			return domain.ErrInvalid.Errorf("lengths and require_pct need values").In(key)
		}
		return cmp.Or(
			within(key+".mean", t.Mean, -maxTagNumber, maxTagNumber),
			within(key+".deviation", t.Deviation, 0, maxTagNumber),
		)
	} else if t.Mean != 0 || t.Deviation != 0 {
		return domain.ErrInvalid.Errorf("give either values, or the mean and deviation of a number").In(key)
	}
	err := cmp.Or(
		atMost(key+".values", len(t.Values), maxTagShares), checkShares(key+".values", slices.Sorted(maps.Values(t.Values))),
		atMost(key+".lengths", len(t.Lengths), domain.MaxTagValues), within(key+".require_pct", t.RequirePct, 0, 100),
	)
	if len(t.Lengths) > 0 {
		err = cmp.Or(err, checkShares(key+".lengths", t.Lengths))
	}
	return err
}
