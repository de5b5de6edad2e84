package rule

import (
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Set is a queue's rules, and the only way in which the search asks them. It is for one goroutine.
type Set struct {
	// Twins has, for each team, the first that no rule can tell from it.
	Twins []int

	shape   *shape.Shape
	all     []*member
	byScope [Sides + 1][]*member
	early   []*member
	// common is set, by scope, if a rule there is not personal.
	common   [Sides + 1]bool
	relaxes  bool
	byNewest bool
	oriented bool

	group Group
	pair  []draft.Seat
	// remembered has the last verdict on each team, and then the one on who plays.
	remembered []memory
}

// A member is one rule of a set.
type member struct {
	rule Rule
	*Terms
	// excused is the breach that a running match has before anybody joins it: in each team, and then as a whole.
	excused []float64
}

// NewSet takes the rules of a queue, and the steps that their work is counted in.
func NewSet(q *domain.Queue, s *shape.Shape, rules []Rule, steps *pace.Steps) *Set {
	set := &Set{shape: s, byNewest: q.RelaxBy == domain.RelaxByNewest, remembered: make([]memory, len(s.Teams)+1)}
	set.group.Steps = steps
	for _, r := range rules {
		m := &member{r, r.terms(), make([]float64, len(s.Teams)+1)}
		_, relaxes := m.RelaxesAt(0)
		set.all = append(set.all, m)
		set.byScope[m.Scope] = append(set.byScope[m.Scope], m)
		set.common[m.Scope] = set.common[m.Scope] || !m.Personal
		set.relaxes = set.relaxes || relaxes
		set.oriented = set.oriented || m.Oriented
		if m.Early && m.Cost == 0 {
			set.early = append(set.early, m)
		}
	}
	for i := range s.Teams {
		twin := slices.IndexFunc(s.Teams, func(other shape.Team) bool { return set.alike(&s.Teams[i], &other) })
		set.Twins = append(set.Twins, twin)
	}
	return set
}

func (s *Set) alike(a, b *shape.Team) bool {
	return a.Same(b) && !slices.ContainsFunc(s.all, func(m *member) bool { return m.covers(a) != m.covers(b) })
}

// Spent counts the steps so far.
func (s *Set) Spent() int { return s.group.Steps.Spent() }

// Worked is Spent with the overhead of the slow ones.
func (s *Set) Worked() int { return s.group.Steps.Worked() }

// Len counts the rules.
func (s *Set) Len() int { return len(s.all) }

// Terms returns those of the rule with a number.
func (s *Set) Terms(rule int) *Terms { return s.all[rule].Terms }

// Named returns those of the rule with a name, which there must be.
func (s *Set) Named(name string) *Terms {
	return s.all[slices.IndexFunc(s.all, func(m *member) bool { return m.Name == name })].Terms
}

// Offers is [Rule.Offers] of the rule with a number.
func (s *Set) Offers(rule int, keys []Key, e *ticket.Entry) []Key {
	return s.all[rule].rule.Offers(keys, e)
}

// Needs is [Rule.Needs] of the rule with a number. Only a rule that always binds the whole match divides tickets.
func (s *Set) Needs(rule int, keys []Key, e *ticket.Entry) []Key {
	m := s.all[rule]
	if m.Scope != Match || m.Cost > 0 || m.UntilS > 0 {
		return keys
	}
	return m.rule.Needs(keys, e)
}

// Unsupplied returns a rule that some candidates certainly cannot keep at a time, in a match of at least so many.
func (s *Set) Unsupplied(candidates []draft.Candidate, players int, at int64) *Terms {
	if !s.common[Match] && !s.common[Team] {
		return nil
	}
	g := &s.group
	g.Players = g.Players[:0]
	g.WaitS = 0
	g.Now = at
	for i := 0; i < len(candidates) && s.relaxes; i++ {
		g.WaitS = max(g.WaitS, candidates[i].Entry.WaitS(at))
	}
	for _, m := range s.all {
		if m.Cost > 0 || !m.holdsAfter(g.WaitS) {
			continue
		}
		if demand, ok := s.demandOn(m, candidates, players); ok && !m.rule.Supplies(g, demand) {
			return m.Terms
		}
	}
	return nil
}

// demandOn reports false for a side's rule in a short match, which may leave that side out.
func (s *Set) demandOn(m *member, candidates []draft.Candidate, players int) (_ Demand, ok bool) {
	d := Demand{Candidates: candidates, Seats: players, Groups: 1, Full: players == s.shape.Seats}
	if m.Scope != Team {
		return d, true
	}
	d.Groups = 0
	for i := range s.shape.Teams {
		if team := &s.shape.Teams[i]; m.covers(team) {
			d.Groups++
		} else {
			d.Seats -= team.Size
		}
	}
	return d, d.Full || m.Side == ""
}

// Orient shuffles the teams that are twins, unless a rule minds the outcome.
func (s *Set) Orient(d *draft.Draft) {
	if !s.oriented {
		d.Orient(s.Twins)
		return
	}
	mark, before := d.Mark(), s.Judge(d, Sides)
	d.Orient(s.Twins)
	if after := s.Judge(d, Sides); after.Breach != before.Breach || after.Cost != before.Cost {
		d.Undo(mark)
	}
}

// Settle adds to a draft's line-up what its players have agreed on.
func (s *Set) Settle(d *draft.Draft, l *draft.Lineup) {
	if !s.common[Match] && !s.common[Team] {
		return
	}
	g := s.ofSeats(d, d.Seats, 0)
	for _, m := range s.all {
		m.rule.Settle(g, l)
	}
}
