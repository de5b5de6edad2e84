package actors

import (
	"context"
	"time"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/domain"
)

// A cancellation is an arrival's CancelAt.
type cancellation struct {
	at       time.Time
	ticket   string
	queuedAt time.Time
}

// cancels is a heap, soonest first.
type cancels []cancellation

func (c cancels) Len() int           { return len(c) }
func (c cancels) Less(i, j int) bool { return c[i].at.Before(c[j].at) }
func (c cancels) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *cancels) Push(x any)        { *c = append(*c, x.(cancellation)) }

func (c *cancels) Pop() any {
	last := (*c)[len(*c)-1]
	if *c = (*c)[:len(*c)-1]; len(*c) == 0 {
		*c = nil
	}
	return last
}

func (v *Virtual) cancelAt(ctx context.Context, c cancellation) error {
	v.moveTo(c.at)
	if v.batch.shares(&domain.TicketRequest{ID: c.ticket}) {
		if err := v.flush(ctx); err != nil {
			return err
		}
	}
	found, err := v.store.Tickets(ctx, c.ticket)
	if err != nil || found[0] == nil || found[0].State.Final() || !found[0].QueuedAt.Equal(c.queuedAt) {
		return err
	}
	if err := v.makeRoom(ctx, &found[0].TicketRequest); err != nil {
		return err
	}
	return v.add(&found[0].TicketRequest, &region.Cancel{Ticket: c.ticket, Reason: domain.ReasonRequested}, -1)
}
