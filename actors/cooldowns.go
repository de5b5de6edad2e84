package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// SetCooldown keeps a player from queueing until a time: in one queue, or in all if
// that is empty. It replaces the cooldown of that scope, and ends a live ticket that it covers.
func (e *Engine) SetCooldown(ctx context.Context, player, queue string, until time.Time) (err error) {
	defer e.settle(ctx, &err)
	if !until.After(time.Unix(0, 0)) || until.Year() > 9000 {
		return domain.ErrInvalid.Errorf("must be a time after 1970 and before the year 9001").In("until")
	}
	err = e.changeCooldowns(ctx, player, queue, func(p *store.Player, queue string) {
		cause := &domain.PenaltyCause{Reason: domain.ReasonSet, At: e.now()}
		if queue == "" {
			p.PenalisedUntil = until.UTC()
			p.Cause = cause
		} else {
			kept := p.In(queue)
			kept.PenalisedUntil = until.UTC()
			kept.Cause = cause
			p.Keep(kept)
		}
		if until.After(p.KeepUntil) {
			p.KeepUntil = until.UTC()
		}
	})
	if err != nil {
		return err
	}
	return e.enforceCooldowns(ctx, player)
}

// enforceCooldowns ends each live ticket that one of these players has in a queue from which they are barred.
// It follows the commit of a cooldown, after which no such ticket can be made, and a repeat of that request too.
func (e *Engine) enforceCooldowns(ctx context.Context, players ...string) error {
	if len(players) == 0 {
		return nil
	}
	records, err := e.store.Players(ctx, players...)
	if err != nil {
		return err
	}
	var failure error // one region's spares no ticket in another
	for _, p := range records {
		if p == nil || p.Ticket == "" {
			continue
		}
		if err := e.withdrawIfBarred(ctx, p); !errors.Is(err, domain.ErrNotFound) {
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}

func (e *Engine) withdrawIfBarred(ctx context.Context, p *store.Player) error {
	spared := false
	cancel := &region.Cancel{Ticket: p.Ticket, Player: p.ID, Reason: domain.ReasonPenalised}
	t, err := e.change(ctx, p.Ticket, "", cancel, func(t *store.Ticket) (bool, error) {
		barred := func(queue string) bool { return e.now().Before(p.BarredUntil(queue)) }
		covered := barred(t.Queue) || t.State == domain.TicketSearching && slices.ContainsFunc(t.Queues, barred)
		spared = t.State.Final() || !t.HasPlayer(p.ID) || !covered
		return spared, nil
	})
	if err == nil && !spared && e.options.withdrawn != nil {
		e.options.withdrawn(&t)
	}
	return err
}

// enforceOnBarred is the sweep's [Engine.enforceCooldowns]. A cooldown and the end of its player's ticket are
// two commits, so that a region which is down delays no cooldown. This finds what a failure left between them,
// and the leavers of matches that timed out.
func (e *Engine) enforceOnBarred(ctx context.Context) error {
	players, err := e.store.Barred(ctx)
	if err != nil {
		return err
	}
	return e.enforceCooldowns(ctx, players...)
}

// enforceOnLeavers is [Engine.enforceCooldowns] for the leavers of a match that has just had a result.
func (e *Engine) enforceOnLeavers(ctx context.Context, match string) error {
	penalising := false
	for _, q := range e.currentRules().Queues {
		penalising = penalising || q.Cooldown.Leavers
	}
	if !penalising {
		return nil
	}
	records, err := e.store.Matches(ctx, match)
	if err != nil || records[0] == nil || records[0].Result == nil {
		return err
	}
	return e.enforceCooldowns(ctx, records[0].Result.Leavers...)
}

// LiftCooldown ends a player's cooldown in one queue, or if that is empty every one that they have,
// and forgets the offences behind it.
func (e *Engine) LiftCooldown(ctx context.Context, player, queue string) (err error) {
	defer e.settle(ctx, &err)
	return e.changeCooldowns(ctx, player, queue, func(p *store.Player, queue string) {
		if queue == "" {
			p.Cooldown = store.Cooldown{}
			p.KeepUntil = time.Time{}
		}
		for _, kept := range slices.Clone(p.Queues) {
			if queue == "" || kept.Queue == p.In(queue).Queue {
				kept.Cooldown = store.Cooldown{}
				p.Keep(kept)
			}
		}
	})
}

// changeCooldowns needs no actor, since a commit checks the version of each player's record.
func (e *Engine) changeCooldowns(
	ctx context.Context, player, queue string, change func(p *store.Player, queue string),
) (err error) {
	if err := domain.CheckID("id", player); err != nil {
		return err
	}
	if queue != "" {
		queue, _, err = e.currentRules().Queue(queue)
		if err != nil {
			return err
		}
	}
	if err := e.writable(); err != nil {
		return err
	}
	for err = store.ErrConflict; errors.Is(err, store.ErrConflict) && ctx.Err() == nil; {
		var stored []*store.Player
		stored, err = e.store.Players(ctx, player)
		if err != nil {
			return err
		}
		p := store.Revise(stored[0], player, e.now())
		change(p, queue)
		if stored[0] == nil && p.Empty() {
			return nil
		}
		commit, cancel := store.Within(e.lastLife) // a caller who gives up is no sign of a failing store
		err = e.store.Commit(commit, &store.Batch{At: e.now(), Players: []*store.Player{p}})
		cancel()
	}
	return err
}
