// Package rule is everything that a line-up can break: a file for each rule, behind one interface, and the [Set]
// through which the rest of the search asks them. A rule sees players and their seats, and nothing of the search.
//
// To add one, give it a key in [domain.Queue] and a file here that registers it. A short example is max_ping.go.
package rule

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Rule is something that a line-up must keep. Embed [Terms], and write Breach. The other methods have
// defaults, and only make the search quicker or its matches richer. Each matcher has its own rules,
// so one may keep scratch memory.
type Rule interface {
	terms() *Terms

	// Breach is 0 if a group keeps the rule, or still could by filling its room. Otherwise it says how far the group
	// is from that, where 1 is about one player out of place. A longer wait never raises it.
	Breach(*Group) float64

	// Supplies reports whether some candidates may hold enough players who keep the rule. A no must be certain.
	Supplies(*Group, Demand) bool

	// Offers and Needs append a ticket's keys. A ticket that needs any can meet only those who offer one of them,
	// however long either waits, so the search looks at no others.
	Offers(keys []Key, e *ticket.Entry) []Key
	Needs(keys []Key, e *ticket.Entry) []Key

	// Settle adds to a line-up what its players have agreed on by keeping the rule.
	Settle(*Group, *draft.Lineup)
}

// A Key is the hash of something that divides tickets. Different things may share one.
type Key uint8

// A Scope is the players that a rule is asked about.
type Scope uint8

const (
	// Match rules are about who plays. They are asked of two tickets, of a part of a line-up, and of a whole one,
	// but not again when players only change seats.
	Match Scope = iota
	// Team rules are asked of each team, as it fills and when it is full.
	Team
	// Sides rules compare teams, and are asked only of a whole line-up, unless they are Early.
	Sides
)

// Terms are what there is to know of a rule without asking it.
type Terms struct {
	// Name is as the rules have it, for metrics and staff.
	Name string
	// About completes "the rule that …" in a player's words.
	About string
	Scope Scope
	// Side, if it is set, names the only teams that a Team or Sides rule is about.
	Side string
	// Early is set for a Sides rule that nobody who is seated later can mend, so it is asked as the teams fill too.
	Early bool
	// Oriented is set for a Sides rule that may care which of two like teams is which.
	Oriented bool
	// UntilS is the wait that ends the rule. At 0 it lasts.
	UntilS float64
	// Cost is the price of each unit of breach. At 0 the rule binds.
	Cost float64
	// Schedules must list those that Breach reads, or it may be told a wait of 0. Some may be nil.
	Schedules []*domain.Schedule
	// Personal rules cannot be broken unless a ticket is picky or sheltered, or has its last call.
	Personal bool
	// Reason, if it is set, is what a ticket that the rule holds up is told, in place of the rule's name.
	Reason domain.Reason

	failure Failure
}

func (t *Terms) terms() *Terms { return t }

// Supplies rules nothing out.
func (*Terms) Supplies(*Group, Demand) bool { return true }

// Offers adds no key.
func (*Terms) Offers(keys []Key, _ *ticket.Entry) []Key { return keys }

// Needs adds no key.
func (*Terms) Needs(keys []Key, _ *ticket.Entry) []Key { return keys }

// Settle adds nothing.
func (*Terms) Settle(*Group, *draft.Lineup) {}

func (t *Terms) holdsAfter(waitS float64) bool { return t.UntilS == 0 || waitS < t.UntilS }

// covers reports whether the rule is about a team.
func (t *Terms) covers(team *shape.Team) bool { return t.Side == "" || t.Side == team.Name }

// RelaxesAt returns the next wait at which the rule is looser, if there is one. A steady rise counts by whole seconds.
func (t *Terms) RelaxesAt(waitS float64) (atS float64, ok bool) {
	atS = math.Inf(1)
	if t.UntilS > waitS {
		atS = t.UntilS
	}
	for _, s := range t.Schedules {
		if s != nil {
			atS = min(atS, FirstSecond(waitS, func(laterS float64) bool { return s.After(laterS) != s.After(waitS) }))
		}
	}
	return atS, !math.IsInf(atS, 1)
}

// FirstSecond finds the whole second after a wait from which something stays true. It is infinite if there is none.
func FirstSecond(afterS float64, holds func(waitS float64) bool) float64 {
	from, to := int64(afterS), int64(math.MaxUint32)
	if !holds(float64(to)) {
		return math.Inf(1)
	}
	for to-from > 1 {
		if middle := (from + to) / 2; holds(float64(middle)) {
			to = middle
		} else {
			from = middle
		}
	}
	return float64(to)
}

// within returns the terms with the scope that a key of the rules names: the match, each team, or a side's teams.
func (t Terms) within(scope string, s *shape.Shape) Terms {
	if scope == "" || scope == domain.WithinMatch || len(s.Teams) == 1 {
		return t
	}
	t.Scope = Team
	if scope != domain.WithinTeam {
		t.Side = scope
	}
	return t
}

// A Maker returns the rules of one kind that a queue has.
type Maker func(*domain.Queue, *shape.Shape) []Rule

var makers []Maker

// Register is called by each rule's file, as the program starts.
func Register(m Maker) { makers = append(makers, m) }

// Of returns a queue's rules.
func Of(q *domain.Queue, s *shape.Shape) (rules []Rule) {
	for _, rulesOfKind := range makers {
		rules = slices.Concat(rules, rulesOfKind(q, s))
	}
	return rules
}
