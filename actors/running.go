package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// How long a match offers its seats if that is not said, and at most.
const (
	usualOffer   = 2 * time.Minute
	longestOffer = 24 * time.Hour
)

// Backfill marks who has left a ready match, and offers its open seats for a
// time, which is two minutes if zero. Repeating it renews the offer.
func (e *Engine) Backfill(
	ctx context.Context, match string, left []string, lasting time.Duration,
) (m domain.Match, err error) {
	return e.OfferSeats(ctx, Backfill{Match: match, Left: left, For: lasting})
}

// OfferSeats is [Engine.Backfill] that can also give leavers their seats back,
// and offer only some of those that are open.
func (e *Engine) OfferSeats(ctx context.Context, b Backfill) (m domain.Match, err error) {
	defer e.settle(ctx, &err)
	if err := b.check(); err != nil {
		return m, err
	}
	message := &region.Backfill{
		Match: b.Match, Left: slices.Clone(b.Left), Returned: slices.Clone(b.Returned), For: cmp.Or(b.For, usualOffer),
	}
	if b.Seats != nil {
		message.Seats = new(*b.Seats)
	}
	return e.changeMatch(ctx, b.Match, message)
}

func (b Backfill) check() error {
	if b.For < 0 || b.For > longestOffer {
		return domain.ErrInvalid.Errorf("%v is not from 0s to 24h", b.For).In("for")
	}
	if b.Seats != nil && (*b.Seats < 0 || *b.Seats > domain.MaxSeats) {
		return domain.ErrInvalid.Errorf("%d is not from 0 to %d", *b.Seats, domain.MaxSeats).In("seats")
	}
	if err := cmp.Or(checkPlayers("left", b.Left), checkPlayers("returned", b.Returned)); err != nil {
		return err
	}
	for _, id := range b.Returned {
		if slices.Contains(b.Left, id) {
			return domain.ErrInvalid.Errorf("%.128q is in left too; name them in one of the two", id).In("returned")
		}
	}
	return nil
}

// EndBackfill ends a match's offer, if it has one. Joiners who are not yet seated search again.
func (e *Engine) EndBackfill(ctx context.Context, match string) (m domain.Match, err error) {
	defer e.settle(ctx, &err)
	return e.changeMatch(ctx, match, &region.Backfill{Match: match})
}

// AbortMatch ends a match that has no result, unrated, and may be repeated. Those at fault get a cooldown. With
// requeue, each ticket whose players are all blameless,
// still there and not queued elsewhere has a successor with its wait.
func (e *Engine) AbortMatch(
	ctx context.Context, match string, atFault []string, requeue bool,
) (m domain.Match, err error) {
	defer e.settle(ctx, &err)
	if err := checkPlayers("at_fault", atFault); err != nil {
		return m, err
	}
	m, err = e.changeMatch(ctx, match, &region.Abort{Match: match, AtFault: slices.Clone(atFault), Requeue: requeue})
	if err != nil {
		return m, err
	}
	return m, e.enforceCooldowns(ctx, atFault...)
}

// checkPlayers bounds a list that names players of a match. Leavers add up, so it may be longer than any match.
func checkPlayers(field string, ids []string) error {
	const most = 5 * domain.MaxSeats
	if len(ids) > most {
		return domain.ErrInvalid.Errorf("there are %d; the limit is %d", len(ids), most).In(field)
	}
	return nil
}

// changeMatch takes a message about a match to its region. That misses it only if it ended meanwhile.
func (e *Engine) changeMatch(
	ctx context.Context, id string, message call.Request[*domain.Match],
) (domain.Match, error) {
	for range maxMisses {
		stored, err := find(ctx, e.store.Matches, "match", id)
		if err != nil {
			return domain.Match{}, err
		}
		if m, err := write(ctx, e, store.KeyOf(stored.Queue, stored.Region), message); err == nil {
			return m.Clone(), nil
		} else if !errors.Is(err, region.ErrMissed) {
			return domain.Match{}, err
		}
	}
	return domain.Match{}, domain.ErrUnavailable.Errorf("match %q is changing hands; try again", id)
}

// SetPlayers replaces a searching ticket's players, and may be repeated. The ticket keeps its
// place and its timeout, and each player earns credit from their own arrival. One who
// is taken off is free at once, and [Engine.Tokens] no longer has theirs.
func (e *Engine) SetPlayers(ctx context.Context, id string, players []domain.Player) (t domain.Ticket, err error) {
	defer e.settle(ctx, &err)
	message := &region.SetPlayers{Ticket: id}
	t, err = e.change(ctx, id, "", message, func(t *store.Ticket) (bool, error) {
		if t.State != domain.TicketSearching {
			return true, domain.ErrWrongState.Errorf("ticket %q is %s; only a searching ticket's players can change",
				id, t.State)
		}
		return false, e.admitPlayers(ctx, t, players, message)
	})
	e.refresh(ctx, &t)
	return t, err
}

// admitPlayers fills in a message with a ticket's new players, as each of its queues takes them.
func (e *Engine) admitPlayers(
	ctx context.Context, t *store.Ticket, players []domain.Player, m *region.SetPlayers,
) error {
	each := t.Requests()
	for i, request := range each {
		request.ID = ""
		request.Players = players
		var err error
		each[i], err = e.currentRules().NormaliseInQueue(request.Clone())
		if err != nil {
			return err
		}
	}
	others, refusal, err := e.assess(ctx, each[1:], true)
	if refusal != nil {
		return refusal
	}
	m.Players, m.Others = each[0].Players, others
	return err
}
