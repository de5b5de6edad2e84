package region

import (
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// cancelGrace is how far into a ready check a cancel may have been sent without knowing of it.
const cancelGrace = 2 * time.Second

// Cancel ends a ticket. One that was requested declines a ready check, for Player or else for the whole ticket,
// unless it is excused. During placement it is refused, and takes effect if that fails.
// For any other reason the ticket ends whatever its state.
type Cancel struct {
	call.Returns[*domain.Ticket]
	Ticket string        `json:"ticket"`
	Player string        `json:"player,omitempty"`
	Reason domain.Reason `json:"reason"`
}

func init() { call.Register[*Cancel]("cancel") }

// want looks past the ticket's state, since a ready check may begin earlier in the same round.
func (m *Cancel) want(c *Core, w *Wants) {
	if t := c.tickets[m.Ticket]; t != nil && (t.forming != nil || c.rules.ReadyCheck > 0) {
		w.players = append(w.players, t.actingFor(m.Player)...)
	}
}

func (m *Cancel) step(c *Core) (call.Reply, error) {
	t := c.held(m.Ticket, m.Player)
	switch {
	case t == nil:
		return nil, errMissed
	case t.contested():
		c.take(func() (call.Reply, error) { return m.step(c) }, t)
		return nil, nil
	case t.forming == nil:
		c.dequeue(t, false)
		c.end(t, domain.TicketCancelled, m.Reason, m.detail())
	case m.Reason != domain.ReasonRequested && t.record.State == domain.TicketAccepting:
		c.fail(t.forming, m.Reason, only(t, m.detail()))
	case m.Reason != domain.ReasonRequested:
		c.abort(t.forming, m.Reason, only(t, m.detail()))
	case t.record.State == domain.TicketAccepting:
		c.cancelInCheck(t, t.actingFor(m.Player))
	default:
		if !t.record.CancelWanted {
			c.revise(t, domain.TicketPlacing, func(next *store.Ticket) { next.CancelWanted = true })
			c.keepQuiet()
		}
		return nil, domain.ErrAlreadyMatched.Errorf(
			"ticket %q is in match %q; it will be cancelled if no server is found", m.Ticket, t.record.MatchID)
	}
	return &t.record.Ticket, nil
}

func (m *Cancel) detail() string {
	switch m.Reason {
	case domain.ReasonPlayerErased:
		return "One of its players was erased."
	case domain.ReasonPenalised:
		return fmt.Sprintf("%s was given a cooldown.", m.Player)
	}
	return ""
}

// cancelInCheck is a decline by those of some players who have no excuse.
func (c *Core) cancelInCheck(t *ticket, players []string) {
	early := c.now.UnixNano()-t.askedAt <= int64(cancelGrace)
	var decliners []string
	for _, id := range players {
		if early && roster.MayExcuse(c.known.players[id], c.queueName, c.rules, c.now) {
			c.staged.Offences = append(c.staged.Offences, roster.Offence{Player: id, Queue: c.queueName, Excused: true})
		} else {
			decliners = append(decliners, id)
		}
	}
	if len(decliners) > 0 {
		c.decline(t, decliners)
		return
	}
	c.dropOut(t, players, domain.ReasonRequested)
	c.fail(t.forming, domain.ReasonRequested, only(t, "Cancelled as its ready check began, at no cost."))
}
