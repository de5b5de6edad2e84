package rule

import (
	"math"

	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
)

// A Verdict is what the rules say of a draft.
type Verdict struct {
	// Breach is how far it is from legal, and Broken one of the rules that it breaks.
	Breach float64
	Broken *Terms
	// Cost is what the priced rules charge.
	Cost float64
}

func (v *Verdict) add(part Verdict) {
	v.Breach += part.Breach
	v.Cost += part.Cost
	if part.Broken != nil {
		v.Broken = part.Broken
	}
}

// A memory is a verdict on a part of a draft, which holds while that part's stamp and the wait do.
type memory struct {
	Verdict
	stamp uint64
	waitS float64
}

// Judge holds a draft, as it stands, to the rules of every scope up to one. A player too few counts as a breach of 1.
func (s *Set) Judge(d *draft.Draft, upTo Scope) Verdict { return s.JudgeWithin(d, upTo, math.Inf(1)) }

// JudgeWithin is Judge, but may stop once the breach is over a limit.
func (s *Set) JudgeWithin(d *draft.Draft, upTo Scope, limit float64) Verdict {
	v := Verdict{Breach: float64(d.Want - d.Players)}
	if upTo >= Team && s.asks(d, Team) {
		for team := range s.shape.Teams {
			v.add(s.OnTeam(d, team))
		}
	}
	if v.Breach <= limit && s.asks(d, Match) {
		v.add(s.recall(d, Match, len(s.shape.Teams), d.RosterStamp()))
	}
	if v.Breach <= limit && upTo >= Sides && s.asks(d, Sides) {
		v.add(s.ask(s.ofSeats(d, d.Seats, 0), Sides, len(s.shape.Teams)))
	}
	return v
}

// OnTeam returns the verdict of the Team rules on one team.
func (s *Set) OnTeam(d *draft.Draft, team int) Verdict {
	return s.recall(d, Team, team, d.TeamStamp(team))
}

// Objection returns a rule that a draft can no longer keep, whoever fills it, now that a team has changed.
func (s *Set) Objection(d *draft.Draft, team int) *Terms {
	whole, lacking := len(s.shape.Teams), d.Want-d.Players
	if s.asks(d, Team) {
		g := s.ofPart(d, team, d.Free[team])
		g.Filling = g.Room > 0
		if v := s.ask(g, Team, team); v.Breach > 0 {
			return v.Broken
		}
	}
	if !s.asks(d, Match) && len(s.early) == 0 {
		return nil
	}
	g := s.ofPart(d, whole, s.roomOf(d, whole, lacking))
	g.Filling = lacking > 0
	for _, m := range s.early {
		if s.breach(m, g, whole) > 0 {
			return m.Terms
		}
	}
	return s.ask(g, Match, whole).Broken
}

// asks reports whether any rule of a scope may have something to say of a draft.
func (s *Set) asks(d *draft.Draft, scope Scope) bool {
	return s.common[scope] || len(s.byScope[scope]) > 0 && d.Personal()
}

func (s *Set) waitS(d *draft.Draft) float64 {
	if !s.relaxes {
		return 0
	}
	return d.WaitS()
}

// recall is ask for a part of a finished draft, unless that has been asked already.
func (s *Set) recall(d *draft.Draft, scope Scope, part int, stamp uint64) Verdict {
	m := &s.remembered[part]
	if waitS := s.waitS(d); m.stamp != stamp || m.waitS != waitS {
		*m = memory{s.ask(s.ofPart(d, part, s.roomOf(d, part, 0)), scope, part), stamp, waitS}
	}
	return m.Verdict
}

// roomOf returns the room that a part of a draft has. A running match can always take more joiners later.
func (s *Set) roomOf(d *draft.Draft, part, room int) int {
	switch {
	case !d.Running:
		return room
	case part < len(d.Free):
		return d.Free[part]
	}
	return s.shape.Seats - d.Players
}

// ask puts the rules of a scope to the group of a part of a draft: one of its teams, or after those the whole.
func (s *Set) ask(g *Group, scope Scope, part int) (v Verdict) {
	personal := g.Draft.Personal()
	for _, m := range s.byScope[scope] {
		if m.Personal && !personal {
			continue
		}
		switch breach := s.breach(m, g, part); {
		case breach > 0 && m.Cost > 0:
			v.Cost += m.Cost * max(breach, 1)
		case breach > m.excused[part]:
			v.Breach += breach - m.excused[part]
			v.Broken = m.Terms
		}
	}
	return v
}

func (s *Set) breach(m *member, g *Group, part int) float64 {
	if len(g.Players) == 0 || !m.holdsAfter(g.WaitS) || m.Scope == Team && !m.covers(&s.shape.Teams[part]) {
		return 0
	}
	g.Steps.Spend(len(g.Players))
	return m.rule.Breach(g)
}

func (s *Set) ofPart(d *draft.Draft, part, room int) *Group {
	if part < len(s.shape.Teams) {
		return s.ofSeats(d, d.Team(part), room)
	}
	return s.ofSeats(d, d.Seats, room)
}

func (s *Set) ofSeats(d *draft.Draft, seats []draft.Seat, room int) *Group {
	g := &s.group
	g.seat(seats)
	g.Room = room
	g.Filling = false
	g.WaitS = s.waitS(d)
	g.Now = d.Now
	g.LastCall = d.LastCall
	g.Draft = d
	return g
}

// Excuse lets joiners leave as it is whatever those who remain of a running match break after a wait, in the
// scopes up to one. They may not make it worse.
func (s *Set) Excuse(d *draft.Draft, upTo Scope, waitS float64) {
	clear(s.remembered)
	whole := len(s.shape.Teams)
	for _, m := range s.all {
		clear(m.excused)
		first, last := whole, whole
		if m.Scope == Team {
			first, last = 0, whole-1
		}
		for part := first; part <= last && m.Scope <= upTo; part++ {
			g := s.ofPart(d, part, s.roomOf(d, part, 0))
			g.WaitS = waitS
			m.excused[part] = s.breach(m, g, part) * (1 + tagged.Rounding)
		}
	}
}
