// Package improve is the one local search. It makes a draft legal, and then cheaper, by moves: it replaces
// tickets with others in reach, swaps them between teams, and changes their roles. Up to 16 seats it ends
// with the best split there is. It gathers no tickets, and starts no match.
package improve

import (
	"math/rand/v2"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

const (
	// Another round of moves follows one that saved roundGain, up to mostRounds.
	mostRounds, roundGain = 6, 0.3
	// hopedSaving is the share of a greedy line-up's price that replacing players can be expected to save.
	hopedSaving = 0.12
	// sidesShare is what the gaps between teams usually add to a price.
	sidesShare = 0.025
	// levelEnough is the price of a team gap that is not worth replacing players for.
	levelEnough = 0.2
	// sameValue is the difference that is only rounding.
	sameValue = 1e-9
)

// An Improver is scratch memory, for one goroutine.
type Improver struct {
	shape *shape.Shape
	rules *rule.Set
	price *price.Price
	steps *pace.Steps

	draft *draft.Draft
	aim   price.Aim
	score price.Score // of the draft as it stands

	replacer replacer
	swapper  swapper
	splitter splitter
	repairer repairer
}

// New returns the local search of a queue.
func New(s *shape.Shape, rules *rule.Set, p *price.Price, steps *pace.Steps) *Improver {
	m := &Improver{shape: s, rules: rules, price: p, steps: steps}
	m.replacer.Improver, m.swapper.Improver, m.splitter.Improver, m.repairer.Improver = m, m, m, m
	m.repairer.random = rand.New(&m.repairer.source)
	return m
}

// A Result is the score of a draft that has been improved. It may still have a breach.
type Result struct {
	price.Score
	// Abandoned is set if the players clearly cannot pay, and so no sides were chosen or judged.
	Abandoned bool
}

// Improve leaves a draft as good as it can within an allowance. If it must be paid for, it may be abandoned early.
func (m *Improver) Improve(d *draft.Draft, a pace.Allowance, mustPay bool) Result {
	m.draft = d
	m.steps.Grant(a.Polish)
	m.aimAt(price.Players)
	// Who plays is settled first, unless the sides are given or the teams' sizes may hang on it.
	playersFirst := m.score.Breach == 0 && !d.Running && d.Players == m.shape.Seats
	if playersFirst && !m.choosePlayers(mustPay) {
		return Result{m.score, true}
	}
	needsRepair := !m.chooseSides()
	if needsRepair {
		m.steps.Grant(a.Find)
		if !m.repairer.repair() {
			return Result{Score: m.price.Score(d, price.Whole)}
		}
		m.steps.Grant(a.Polish)
	}
	m.aimAt(price.Whole)
	replaced := false
	if needsRepair || !playersFirst || m.score.TeamGap >= levelEnough {
		replaced = m.replacePlayers(price.Whole)
	}
	if replaced || needsRepair {
		m.chooseSides()
		m.aimAt(price.Whole)
	}
	return Result{Score: m.score}
}

// choosePlayers makes the line-up cheaper, heedless of sides. It reports false if it must be paid for and cannot be.
func (m *Improver) choosePlayers(mustPay bool) bool {
	hope := m.score.Parties + m.score.Constraints + hopedSaving*m.score.Price()
	if mustPay && m.score.Price()-hope > m.score.Credit {
		return false
	}
	m.replacePlayers(price.Players)
	return !mustPay || (1+sidesShare)*m.score.Price() <= m.score.Credit
}

func (m *Improver) replacePlayers(aim price.Aim) (improved bool) {
	return m.descend(aim, m.changeRoles, m.replacer.solos, m.replacer.parties)
}

// chooseSides deals the players out to the teams as evenly as it can, and reports whether the draft is then legal.
func (m *Improver) chooseSides() bool {
	m.aimAt(price.Sides)
	if m.draft.Players < m.draft.Want {
		return false
	}
	exact := m.shape.Seats <= exactSeats && !m.draft.Running
	if !exact || len(m.shape.Teams) > 2 || m.score.Breach > 0 {
		m.descend(price.Sides, m.swapper.tickets)
	}
	if exact && m.score.Breach == 0 {
		m.splitter.split()
	}
	m.descend(price.Sides, m.alignLanes)
	return m.score.Breach == 0
}

func (m *Improver) aimAt(aim price.Aim) { m.aim, m.score = aim, m.price.Score(m.draft, aim) }

// A move tries changes of one kind all over the draft. It guesses which may help, and offers those to keep.
type move func()

// descend makes moves in rounds while they lower the score, and reports whether any did.
func (m *Improver) descend(aim price.Aim, moves ...move) (improved bool) {
	if aim != m.aim {
		m.aimAt(aim)
	}
	first := m.score
	for range mostRounds {
		before := m.score
		for _, try := range moves {
			if !m.steps.Out() {
				try()
			}
		}
		if m.score.Breach == before.Breach && m.score.Net > before.Net-m.worthARound() {
			break
		}
	}
	return m.score.Beats(&first)
}

func (m *Improver) worthARound() float64 {
	if m.aim == price.Sides {
		return roundGain / 100
	}
	return roundGain
}

// keep lets the changes since a mark stand if they lowered the score, and otherwise undoes them.
func (m *Improver) keep(since draft.Mark) bool {
	score := m.price.Score(m.draft, m.aim)
	if !score.Beats(&m.score) {
		m.draft.Undo(since)
		return false
	}
	m.score = score
	m.draft.Commit()
	return true
}
