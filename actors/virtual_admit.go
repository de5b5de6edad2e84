package actors

import (
	"context"

	"github.com/muster/muster/domain"
)

// Admit is [Virtual.Advance] to the last of some arrivals, but leaves that moment open: a tick
// at it waits for the next Advance. So a crowd that comes at once need not be held at once.
func (v *Virtual) Admit(ctx context.Context, arrivals []domain.Arrival) (report Report, err error) {
	for i := 0; i < len(arrivals) && err == nil; i++ {
		if a := &arrivals[i]; a.QueuedAt.Before(v.Now()) {
			err = domain.ErrInvalid.Errorf("arrival %d, at %v, is out of order", i, a.QueuedAt)
		} else if err = v.runUpTo(ctx, a.QueuedAt, false); err == nil {
			err = v.admit(ctx, i, a)
		}
	}
	if err == nil {
		err = v.flush(ctx)
	}
	return v.takeReport(), err
}
