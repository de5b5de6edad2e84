package region

import (
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// ErrMissed means that the region's state does not allow a message as it
// stands. The store has the present state, which gives the answer.
const ErrMissed domain.Code = "missed"

var errMissed = ErrMissed.Errorf("it has moved on")

// CountSteps is how often, at most, a ready check tells every ticket its new count.
const CountSteps = 20

// Answer is one player's in a ready check.
type Answer struct {
	call.Returns[*domain.Ticket]
	Ticket string `json:"ticket"`
	Player string `json:"player"`
	Match  string `json:"match"`
	Accept bool   `json:"accept"`
}

// Count asks how far a ticket's ready check has come.
type Count struct {
	call.Returns[*domain.ReadyCount]
	brief
	Ticket string `json:"ticket"`
}

func init() {
	call.Register[*Answer]("answer")
	call.Register[*Count]("count")
}

// held returns a live ticket that a player, if one is named, is on. It is nil if there is none.
func (c *Core) held(id, player string) *ticket {
	if t := c.tickets[id]; t != nil && (player == "" || playerIndex(&t.record.TicketRequest, player) >= 0) {
		return t
	}
	return nil
}

func (m *Answer) want(c *Core, w *Wants) {
	if t := c.tickets[m.Ticket]; t != nil && t.record.Join != nil {
		w.matches = append(w.matches, t.record.MatchID)
	}
}

func (m *Answer) step(c *Core) (call.Reply, error) {
	t := c.held(m.Ticket, m.Player)
	switch {
	case t == nil || t.record.State != domain.TicketAccepting || t.record.MatchID != m.Match:
		return nil, errMissed
	case t.forming.into != nil && c.finished(t.forming.into):
		c.forget(m.Match)
		return nil, errMissed
	case c.now.After(t.forming.record.AcceptBy):
		c.lapse(t.forming)
		return nil, errMissed
	case !m.Accept:
		c.decline(t, t.actingFor(m.Player))
	case !slices.Contains(t.record.Accepted, m.Player):
		c.accept(t, m.Player)
	}
	return &t.record.Ticket, nil
}

func (m *Count) step(c *Core) (call.Reply, error) {
	if t := c.tickets[m.Ticket]; t != nil && t.record.State == domain.TicketAccepting {
		return t.forming.count(), nil
	}
	return nil, errMissed
}

func (f *forming) count() *domain.ReadyCount {
	count := new(domain.ReadyCount)
	for _, t := range f.tickets {
		count.Accepted += len(t.record.Accepted)
		count.Of += len(t.record.Players)
	}
	return count
}

func (c *Core) accept(t *ticket, player string) {
	f := t.forming
	count := f.count()
	count.Accepted++
	c.revise(t, domain.TicketAccepting, func(next *store.Ticket) {
		next.Accepted = append(slices.Clip(next.Accepted), player)
		next.Ready = count
	})
	if count.Accepted == count.Of {
		c.accepted(f)
	} else if count.Accepted%((count.Of+CountSteps-1)/CountSteps) == 0 {
		for _, other := range f.tickets {
			if other != t {
				c.revise(other, domain.TicketAccepting, func(next *store.Ticket) { next.Ready = count })
			}
		}
	}
}

// actingFor lists one player of a ticket, or all of them if none is named.
func (t *ticket) actingFor(player string) []string {
	return t.playersBut(func(id string) bool { return player != "" && id != player })
}

// decline ends a ticket in a ready check, and penalises some of its players.
func (c *Core) decline(t *ticket, players []string) {
	c.penaliseInCheck(t, players, domain.ReasonDeclined)
	c.fail(t.forming, domain.ReasonDeclined, only(t, fmt.Sprintf("Declined by %s.", strings.Join(players, ", "))))
}

// lapse ends a ready check whose time is up.
func (c *Core) lapse(f *forming) {
	c.fail(f, domain.ReasonNoAnswer, func(t *ticket) string {
		silent := t.playersBut(func(id string) bool { return slices.Contains(t.record.Accepted, id) })
		if len(silent) == 0 {
			return ""
		}
		c.penaliseInCheck(t, silent, domain.ReasonNoAnswer)
		return fmt.Sprintf("No answer to the ready check from %s.", strings.Join(silent, ", "))
	})
}

func (t *ticket) playersBut(spared func(id string) bool) (ids []string) {
	for i := range t.record.Players {
		if id := t.record.Players[i].ID; !spared(id) {
			ids = append(ids, id)
		}
	}
	return ids
}
