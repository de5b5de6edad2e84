package layouts

import (
	"context"
	"errors"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// An audience is watchers who stand where some players did, and read all that they are told.
type audience struct {
	watches []*actors.NeighbourhoodWatch
	heard   int // tickets, over all changes and watchers
}

func (a *audience) seat(ctx context.Context, engine *actors.Virtual, arrivals []domain.Arrival) error {
	for _, like := range arrivals {
		p := like.Players[0]
		near := domain.WaitQuery{Queue: like.Queue, Region: like.Region, MMR: *p.MMR, LatencyMS: p.LatencyMS}
		if p.Pings != nil {
			near.Pings = new(domain.Pings(p.Pings))
		}
		w, err := engine.WatchNear(ctx, near)
		if err != nil {
			return err
		}
		a.watches = append(a.watches, w)
	}
	return nil
}

// listen reads what has come, and waits for nothing.
func (a *audience) listen(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	for _, w := range a.watches {
		change, err := w.Next(ctx)
		for ; err == nil; change, err = w.Next(ctx) {
			a.heard += len(change.Tickets)
		}
		if !errors.Is(err, context.Canceled) {
			return err
		}
	}
	return nil
}
