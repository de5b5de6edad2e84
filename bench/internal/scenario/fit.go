package scenario

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// Fit returns the scenario with its queue, regions and roles as the rules spell
// them. Names that a file gives must be in the rules. Defaults, and built-in
// scenarios, give way: to the rules' own regions, and to even demand for their roles.
func (f File) Fit(rules domain.Rules) (Scenario, error) {
	s := f.Scenario
	name, q, err := rules.Queue(s.Queue)
	if err != nil {
		return s, err
	}
	s.Queue = name
	p := &s.Population
	if p.Regions, err = respell(p.Regions, "population.regions", q.Region); err != nil {
		if f.lines["population.regions"] > 0 {
			return s, f.locate(err)
		}
		p.Regions = f.Population.In(q.Regions).Regions
	}
	role := func(name string) (string, error) { return spellRole(q, name) }
	var first, second error
	p.PrimaryRoles, first = respell(p.PrimaryRoles, "population.primary_roles", role)
	p.SecondaryRoles, second = respell(p.SecondaryRoles, "population.secondary_roles", role)
	if err := cmp.Or(first, second); err != nil && f.lines != nil && len(q.Roles) > 0 {
		return s, f.locate(err)
	}
	if slices.Max(p.Parties[:min(len(p.Parties), q.MaxParty)]) == 0 {
		return s, f.locate(domain.ErrInvalid.Errorf("every party is larger than the queue's max_party of %d", q.MaxParty).In("population.parties"))
	}
	return s, nil
}

// respell returns a map under the right spelling of its keys, or nil and an error.
func respell[V float64 | population.Region](given map[string]V, key string, spell func(string) (string, error)) (map[string]V, error) {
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
	anywhere := *q
	anywhere.Regions, anywhere.Bands.Ranges = nil, nil
	rules := domain.Rules{Queues: map[string]*domain.Queue{"queue": &anywhere}}
	t, err := rules.Normalise(domain.TicketRequest{Region: "region", Players: []domain.Player{{ID: "player", PrimaryRole: name}}})
	return t.Players[0].PrimaryRole, err
}
