package rule

import (
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// AllMeet reports whether any two tickets may meet for nothing, unless one is picky or sheltered or has its last call.
func (s *Set) AllMeet() bool { return !s.common[Match] }

// A Pair is two tickets at a time, of which the first is an anchor.
type Pair struct {
	Anchor, Other *ticket.Entry
	At            int64
	LastCall      bool
}

func (p *Pair) personal() bool { return p.LastCall || p.Anchor.Personal() || p.Other.Personal() }

// Meet reports whether a pair may be in one match, and what the priced rules charge each of the other's players.
func (s *Set) Meet(p Pair) (toll float64, may bool) {
	personal := p.personal()
	if !personal && s.AllMeet() {
		return 0, true
	}
	g := s.ofPair(p)
	for _, m := range s.byScope[Match] {
		if m.Personal && !personal || !m.holdsAfter(g.WaitS) {
			continue
		}
		breach := m.rule.Breach(g)
		if breach > 0 && m.Cost == 0 {
			return 0, false
		}
		toll += m.Cost * min(breach/float64(p.Other.Size()), 1)
	}
	return toll, true
}

// CountBans adds 1, by its number, for each rule that keeps a pair apart, and reports whether any does.
func (s *Set) CountBans(p Pair, byRule []int) (banned bool) {
	g := s.ofPair(p)
	for i, m := range s.all {
		binds := m.Scope == Match && m.Cost == 0 && m.holdsAfter(g.WaitS)
		if binds && (!m.Personal || p.personal()) && m.rule.Breach(g) > 0 {
			byRule[i]++
			banned = true
		}
	}
	return banned
}

func (s *Set) ofPair(p Pair) *Group {
	s.pair = s.pair[:0]
	for _, e := range [...]*ticket.Entry{p.Anchor, p.Other} {
		for player := range e.Players {
			holder := draft.Holder{Entry: e, Player: &e.Players[player], Index: uint8(player), Size: uint8(e.Size())}
			holder.MMR = holder.Player.MMR
			s.pair = append(s.pair, draft.Seat{Holder: holder})
		}
	}
	since := min(p.Anchor.Since, p.Other.Since)
	if s.byNewest {
		since = max(p.Anchor.Since, p.Other.Since)
	}
	g := &s.group
	g.seat(s.pair)
	g.Room = max(0, s.shape.Seats-len(s.pair))
	g.Filling = true
	g.WaitS = max(0, ticket.Seconds(p.At-since))
	g.Now = p.At
	g.LastCall = p.LastCall
	g.Draft = nil
	return g
}
