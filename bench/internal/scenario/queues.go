package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// modesRules are those of the built-in scenario with several queues.
const modesRules = `
queues:
  duel: {team_size: 1}
  doubles: {team_size: 2}
  squads: {team_size: 4}
`

// QueueNames lists the queues that a fitted scenario plays, in order.
func (s Scenario) QueueNames() []string {
	if len(s.Queues) == 0 {
		return []string{s.Queue}
	}
	return slices.Sorted(maps.Keys(s.Queues))
}

// QueuesIn returns their rules.
func (s Scenario) QueuesIn(rules domain.Rules) (queues []*domain.Queue) {
	for _, name := range s.QueueNames() {
		queues = append(queues, rules.Queues[name])
	}
	return queues
}

// Union returns the queue that its players are made up by.
func (s Scenario) Union(rules domain.Rules) *domain.Queue {
	return population.Union(s.QueuesIn(rules)...)
}

func (s Scenario) checkQueues() error {
	switch {
	case s.Queues == nil && s.SeveralPct != 0:
		return domain.ErrInvalid.Errorf("needs queues, with a share for each").In("several_pct")
	case s.Queues == nil:
		return nil
	case s.Queue != "":
		return domain.ErrInvalid.Errorf("stands in place of queue; give only one of them").In("queues")
	case s.RecordQueue:
		return domain.ErrInvalid.Errorf("follows one queue, so give queue in place of queues").In("record_queue")
	}
	return cmp.Or(
		atMost("queues", len(s.Queues), domain.MaxTicketQueues),
		checkShares("queues", slices.Collect(maps.Values(s.Queues))),
		within("several_pct", s.SeveralPct, 0, 100),
	)
}

// fitQueues spells the scenario's queues as the rules do. Of several, the one with the largest share becomes Queue.
// A built-in scenario that names others than the rules have plays the rules' own, with even shares.
func (f File) fitQueues(rules domain.Rules) (s Scenario, err error) {
	s = f.Scenario
	spell := func(given string) (string, error) {
		name, _, err := rules.Queue(given)
		return name, err
	}
	if s.Queues == nil {
		s.Queue, err = spell(s.Queue)
		return s, err
	}
	s.Queues, err = respell(s.Queues, "queues", spell)
	if err != nil && f.lines != nil {
		return s, f.locate(err)
	}
	if err != nil {
		s.Queues = map[string]float64{}
		names := rules.Names()
		for _, name := range names[:min(len(names), domain.MaxTicketQueues)] {
			s.Queues[name] = 1
		}
	}
	s.Queue = slices.MaxFunc(s.QueueNames(), func(a, b string) int { return cmp.Compare(s.Queues[a], s.Queues[b]) })
	return s, nil
}
