package scenario

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// Fit returns the scenario with its queues, regions and roles as the rules spell
// them. Names that a file gives must be in the rules. Defaults, and built-in
// scenarios, give way: to the rules' own regions, and to even demand for their roles.
// It also has a sentence on each part of the population that the rules need and the scenario did not give.
func (f File) Fit(rules domain.Rules) (s Scenario, madeUp []string, err error) {
	s, err = f.respelled(rules)
	if err == nil {
		s.Population, madeUp = s.Population.Completed(s.Union(rules))
	}
	return s, madeUp, err
}

func (f File) respelled(rules domain.Rules) (Scenario, error) {
	s, err := f.fitQueues(rules)
	if err != nil {
		return s, err
	}
	q := s.Union(rules)
	p := &s.Population
	p.Regions, err = respell(p.Regions, "population.regions", q.Region)
	if err != nil && f.lines["population.regions"] > 0 {
		return s, f.locate(err)
	} else if err != nil || len(q.Sites) > 0 && f.lines["population.regions"] == 0 {
		p.Regions = f.Population.In(population.RegionsOf(q)).Regions
	}
	role := func(name string) (string, error) { return spellRole(q, name) }
	var first, second error
	p.PrimaryRoles, first = respell(p.PrimaryRoles, "population.primary_roles", role)
	p.SecondaryRoles, second = respell(p.SecondaryRoles, "population.secondary_roles", role)
	if err := cmp.Or(first, second); err != nil && f.lines != nil && len(q.RoleNames()) > 0 {
		return s, f.locate(err)
	}
	if slices.Max(p.Parties[:min(len(p.Parties), q.MaxParty)]) == 0 {
		return s, f.locate(domain.ErrInvalid.Errorf("every party is larger than the queue's max_party of %d",
			q.MaxParty).In("population.parties"))
	}
	err = cmp.Or(fitWorld(p, q), fitTags(p, q))
	return s, f.locate(err)
}

// fitWorld leaves out the sites that the queue lacks, so that one scenario serves rules with and without them.
func fitWorld(p *population.Profile, q *domain.Queue) error {
	p.Sites = ownSites(p.Sites, q)
	p.Cities = maps.Clone(p.Cities)
	for _, name := range slices.Sorted(maps.Keys(p.Cities)) {
		city := p.Cities[name]
		measured := len(city.Pings) > 0
		city.Pings = ownSites(city.Pings, q)
		if measured && len(city.Pings) == 0 && len(q.Sites) > 0 {
			return domain.ErrInvalid.Errorf("has none of the queue's sites").In("population.cities." + name + ".pings")
		}
		p.Cities[name] = city
	}
	return nil
}

func ownSites[V any](given map[string]V, q *domain.Queue) map[string]V {
	own := map[string]V{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if site, ok := q.Site(name); ok {
			own[site] = given[name]
		}
	}
	return own
}

// fitTags folds the tags' names, and wants each to be of the type that its constraints read.
func fitTags(p *population.Profile, q *domain.Queue) (err error) {
	fold := func(name string) (string, error) { return domain.Fold(name), nil }
	p.Tags, err = respell(p.Tags, "population.tags", fold)
	if err != nil {
		return err
	}
	for _, c := range q.Constraints {
		kind, name := c.Kind()
		tag, given := p.Tags[name]
		want := ""
		switch numeric := len(tag.Values) == 0; {
		case !given:
		case (kind == domain.ConstraintNear || kind == domain.ConstraintLevel) && !numeric:
			want = "a mean and a deviation, not values"
		case kind == domain.ConstraintOverlap && numeric:
			want = "values"
		case (kind == domain.ConstraintSame || kind == domain.ConstraintDistinct) && len(tag.Lengths) > 0:
			want = "one value, not lengths"
		}
		if want != "" {
			return domain.ErrInvalid.Errorf("the constraint %q needs %s", c.Label(), want).In("population.tags." + name)
		}
	}
	return nil
}

// Close returns the scenario with no pings to some of its sites, which closes them to everyone.
func (s Scenario) Close(q *domain.Queue, sites []string) (Scenario, error) {
	open := maps.Clone(s.Population.Sites)
	for _, name := range sites {
		site, _ := q.Site(name)
		if len(q.Sites) == 0 {
			return s, domain.ErrInvalid.Errorf("the queue %s has no sites to close", s.Queue)
		}
		if _, known := s.Population.Sites[site]; !known {
			names := slices.Sorted(maps.Keys(s.Population.Sites))
			return s, domain.ErrInvalid.Errorf("%q is not one of the sites %s", name, strings.Join(names, ", "))
		}
		delete(open, site)
		if len(open) == 0 {
			return s, domain.ErrInvalid.Errorf("that would close every site")
		}
	}
	s.Population.Sites = open
	return s, nil
}

// respell returns a map under the right spelling of its keys, or nil and an error.
func respell[V any](given map[string]V, key string, spell func(string) (string, error)) (map[string]V, error) {
	spelled := map[string]V{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		right, err := spell(name)
		if wrong, ok := errors.AsType[*domain.Error](err); ok {
			return nil, domain.ErrInvalid.Errorf("%s", wrong.Message).In(key + "." + name)
		}
		if _, again := spelled[right]; again {
			return nil, domain.ErrInvalid.Errorf("%q is given twice", right).In(key + "." + name)
		}
		spelled[right] = given[name]
	}
	return spelled, nil
}

// spellRole reads a role as it would be read on a ticket, aliases included.
func spellRole(q *domain.Queue, name string) (string, error) {
	bare := domain.DefaultQueue()
	bare.Roles = q.RoleNames()
	players := []domain.Player{{ID: "player", PrimaryRole: name}}
	t, err := bare.Renormalise(domain.TicketRequest{Region: "region", Players: players})
	return t.Players[0].PrimaryRole, err
}
