package region

import (
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Assess asks how a region would admit a ticket that another of its queues is to store. It stores nothing.
type Assess struct {
	call.Returns[Assessment]
	Request domain.TicketRequest `json:"request"` // normalised
	// Queued means that the ticket is there already, and that only its players are new.
	Queued bool `json:"queued,omitempty"`
}

// An Assessment is a ticket with the ratings of one queue, and its wait there.
type Assessment struct {
	store.Presence
	Estimate *domain.Estimate `json:"estimate,omitempty"`
}

func init() { call.Register[*Assess]("assess") }

func presencesOf(assessments []Assessment) (all []store.Presence) {
	for _, a := range assessments {
		all = append(all, a.Presence)
	}
	return all
}

func (m *Assess) want(c *Core, w *Wants) { w.ratingsOf(m.Request.Players, c.rules) }

func (m *Assess) step(c *Core) (call.Reply, error) {
	if err := c.checkOpen(); err != nil && !m.Queued {
		return nil, err
	}
	t, err := c.build(m.Request, nil)
	if err != nil {
		return nil, err
	}
	t.Seq = c.nextSeq()
	t.Epoch = c.fence.Epoch
	return Assessment{t.Presence(), c.learning.estimate(c.entryOf(t, t.Seq))}, nil
}
