package simulator

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

var (
	errInjected = errors.New("an injected fault")
	errCrashed  = errors.New("the node has crashed")
)

const longestStall = 4 * time.Second

// A disk is the store as one node reaches it: slowly, and not always. Only a task may call it.
type disk struct {
	store.Store
	*node
}

// travel lets other steps be taken on the way to the store, or back.
func (d disk) travel() error {
	if d.dead {
		return errCrashed
	}
	delay := d.upTo(4 * time.Millisecond)
	if d.strikes(Stall) {
		delay = d.upTo(longestStall)
	}
	d.sleep(delay)
	if d.dead {
		return errCrashed
	}
	return nil
}

func (d disk) reach() error {
	err := d.travel()
	if err == nil && d.strikes(FailedRead) {
		return errInjected
	}
	return err
}

func read[R any](
	ctx context.Context, d disk, from func(context.Context, ...string) ([]*R, error), ids []string,
) ([]*R, error) {
	if len(ids) == 0 {
		return nil, nil
	} else if err := d.reach(); err != nil {
		return nil, err
	}
	return from(ctx, ids...)
}

func (d disk) Tickets(ctx context.Context, ids ...string) ([]*store.Ticket, error) {
	return read(ctx, d, d.Store.Tickets, ids)
}

func (d disk) Matches(ctx context.Context, ids ...string) ([]*store.Match, error) {
	return read(ctx, d, d.Store.Matches, ids)
}

func (d disk) Players(ctx context.Context, ids ...string) ([]*store.Player, error) {
	return read(ctx, d, d.Store.Players, ids)
}

func (d disk) Ratings(ctx context.Context, ids ...string) ([]*store.Ratings, error) {
	return read(ctx, d, d.Store.Ratings, ids)
}

func (d disk) Erased(ctx context.Context, matches ...string) (map[string][]string, error) {
	if len(matches) > 0 {
		if err := d.reach(); err != nil {
			return nil, err
		}
	}
	return d.Store.Erased(ctx, matches...)
}

// list gives some loads their records by way of JSON, so that they have only what a database would keep.
func list[R any](
	ctx context.Context, d disk, from func(context.Context, store.Filter) ([]*R, error), f store.Filter,
) (copies []*R, err error) {
	if err := d.reach(); err != nil {
		return nil, err
	}
	records, err := from(ctx, f)
	if err != nil || !d.chance(0.2) {
		return records, err
	}
	text, err := json.Marshal(records)
	if err == nil {
		err = json.Unmarshal(text, &copies)
	}
	return copies, err
}

func (d disk) ListTickets(ctx context.Context, f store.Filter) ([]*store.Ticket, error) {
	return list(ctx, d, d.Store.ListTickets, f)
}

func (d disk) ListMatches(ctx context.Context, f store.Filter) ([]*store.Match, error) {
	return list(ctx, d, d.Store.ListMatches, f)
}

func (d disk) SharedTickets(ctx context.Context, region string) (store.SharedTickets, error) {
	if err := d.reach(); err != nil {
		return nil, err
	}
	return d.Store.SharedTickets(ctx, region)
}

func (d disk) Claim(ctx context.Context, key store.Key, name string) (store.Fence, error) {
	if err := d.reach(); err != nil {
		return store.Fence{}, err
	}
	fence, err := d.Store.Claim(ctx, key, name)
	d.log("%s claims %v, epoch %d", name, key, fence.Epoch)
	d.model.epochs[key] = fence.Epoch
	return fence, errors.Join(err, d.reach())
}

func (d disk) Commit(ctx context.Context, b *store.Batch) error {
	if err := d.travel(); err != nil {
		return err
	}
	land := func() error {
		err := d.Store.Commit(ctx, b)
		d.log("%s commits under %v, erasing %v: %v", d.name, b.Fences, b.Erasures, err)
		if err == nil {
			d.model.landed = b
		}
		return err
	}
	switch {
	case d.strikes(FailedCommit):
		return errInjected
	case d.strikes(LateCommit):
		delay := d.upTo(pick(d.world, []time.Duration{20 * time.Millisecond, 2 * time.Second}))
		d.after(delay, func() { _ = land() }) // nobody is left to hear
		return errInjected
	}
	err := land()
	if lost := d.travel(); lost != nil {
		return lost
	} else if err == nil && d.strikes(UnknownCommit) {
		return errInjected
	}
	return err
}
