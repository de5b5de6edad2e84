package simulator

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	// surelyRepeats is the 30 seconds in which a matched ticket is repeated, less the most that a round takes.
	surelyRepeats = 20 * time.Second
	// forgetAfter is the default cooldown.forget, which every game here keeps.
	forgetAfter = 24 * time.Hour
)

// A repeat is a create with no id that was sent again, and so came with another id.
type repeat struct {
	of   string
	sent time.Time
}

// checkRepeat is for a new ticket. If it is a repeat, the first must no longer stand for it.
func (m *model) checkRepeat(r *store.Ticket) {
	again := m.repeats[r.ID]
	first := m.tickets[again.of]
	if first == nil || first.state != domain.TicketMatched || !m.steady || m.rulesMoved(again.sent) {
		return
	}
	g := m.matches[first.match]
	player := first.players[0]
	running := g.state == domain.MatchReady && !slices.Contains(g.left, player)
	unchanged := !first.edited && !first.raced && m.erasures[player] == g.erasures[player]
	recent := m.matched[player] == first && m.now.Sub(first.since) < surelyRepeats
	repeatable.require(!running || !unchanged || !recent, "%s repeats %s, which is in %s", r.ID, first.id, g.id)
}

// excuse is for a ticket that left its ready check at no cost.
func (m *model) excuse(t *ticket, at time.Time) {
	m.seen["cancel excused"]++
	if len(t.players) > 1 {
		return
	}
	key := excusal{t.players[0], t.key.Queue}
	cooledDown.require(at.Sub(m.excused[key]) >= forgetAfter, "%s is excused again", key.player)
	m.excused[key] = at
}

type excusal struct{ player, queue string }

// forgetExcuses follows an erasure, or a cooldown that was lifted.
func (m *model) forgetExcuses(player string) {
	for key := range m.excused {
		if key.player == player {
			delete(m.excused, key)
		}
	}
}
