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

func checkPlace(key string, latitude, longitude float64) error {
	return cmp.Or(within(key+".latitude", latitude, -90, 90), within(key+".longitude", longitude, -180, 180))
}

func atMost(key string, count, limit int) error {
	if count > limit {
		return domain.ErrTooLarge.Errorf("there are %d; the limit is %d", count, limit).In(key)
	}
	return nil
}

func checkWorld(p population.Profile) error {
	err := cmp.Or(atMost("population.sites", len(p.Sites), domain.MaxSites), atMost("population.cities", len(p.Cities), maxCities))
	for _, name := range slices.Sorted(maps.Keys(p.Sites)) {
		err = cmp.Or(err, checkPlace("population.sites."+name, p.Sites[name].Latitude, p.Sites[name].Longitude))
	}
	var shares []float64
	for _, name := range slices.Sorted(maps.Keys(p.Cities)) {
		city, key := p.Cities[name], "population.cities."+name
		shares, err = append(shares, city.Share), cmp.Or(err, checkPlace(key, city.Latitude, city.Longitude), atMost(key+".pings", len(city.Pings), domain.MaxSites))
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
		return cmp.Or(within(key+".mean", t.Mean, -maxTagNumber, maxTagNumber), within(key+".deviation", t.Deviation, 0, maxTagNumber))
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
