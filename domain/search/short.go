package search

import "github.com/muster/muster/domain/search/internal/pace"

// busyTicks is how far back arrivals count as a sign that more will come.
const busyTicks = 10

// buildShort looks for the largest line-up with seats open.
func (p *pipeline) buildShort(s *survey, a pace.Allowance) attempt {
	waitS := s.Candidates[0].Entry.WaitS(s.At)
	return p.largest(min(p.shape.Seats-1, s.Players), s.Fewest, a, func(want int, a pace.Allowance) attempt {
		if !p.shape.Divides(want, waitS) {
			return attempt{impossible: true}
		}
		return p.build(s, want, a, false)
	})
}

// holdsOut reports whether an anchor had better wait for a full match than start short: a wider
// stripe may have one, or as many players have lately come into its reach as one lacks.
func (p *pipeline) holdsOut(s *survey) bool {
	anchor, tick := s.Candidates[0].Entry, int64(p.queue.Tick)
	if s.Cut && s.Whole {
		return true
	}
	if p.budget.LastCall(anchor) {
		return false
	}
	lately := max(s.At-busyTicks*tick, anchor.Since+tick)
	newcomers := 0
	for i := range s.Candidates {
		if e := s.Candidates[i].Entry; e.QueuedAt > lately {
			newcomers += e.Size()
		}
	}
	missing := p.shape.Seats - s.Players
	return missing > 0 && newcomers >= missing
}
