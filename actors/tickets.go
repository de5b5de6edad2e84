package actors

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/estimate"
)

// maxMisses is how often a request goes to a region that holds its ticket in another state than the store did.
const maxMisses = 8

// CreateTicket queues a ticket, and returns once it is stored. The same id and
// body again return the same ticket, with created false. So does a request with no id whose body is that of
// its players' live ticket, or of one that matched in the last 30 seconds and whose match is unfinished.
func (e *Engine) CreateTicket(
	ctx context.Context, request domain.TicketRequest,
) (t domain.Ticket, created bool, err error) {
	defer e.settle(ctx, &err)
	key, create, err := e.creation(ctx, request.Clone())
	if err != nil {
		return t, false, err
	}
	reply, err := write(ctx, e, key, &create)
	if err != nil {
		return t, false, err
	}
	t = reply.Ticket.Clone()
	e.recheckInQueues(ctx, &t)
	if !reply.New {
		e.refresh(ctx, &t)
	}
	namedHere := create.Unnamed && t.ID == create.Request.ID // so it is new, even if a cluster had to ask twice
	return t, reply.New || namedHere, nil
}

// creation returns the message that asks for a ticket, and where it is to go. Replays use it too.
func (e *Engine) creation(ctx context.Context, request domain.TicketRequest) (store.Key, region.Create, error) {
	unnamed := request.ID == ""
	if unnamed {
		request.ID = newID('t')
	}
	rules := e.currentRules()
	first, others, err := rules.NormaliseEach(request)
	if err != nil {
		return store.Key{}, region.Create{}, err
	}
	create := region.Create{Request: first, Unnamed: unnamed, Under: rules.Queues[first.Queue]}
	create.Others, create.Refusal, err = e.assess(ctx, others, false)
	return store.KeyOf(first.Queue, first.Region), create, err
}

// refresh brings up to date what a region does not store at every change: a searching ticket's estimate,
// and a large ready check's count.
// A region that does not answer leaves them as they were, but for an estimate that the wait has passed.
func (e *Engine) refresh(ctx context.Context, t *domain.Ticket) {
	key := store.KeyOf(t.Queue, t.Region)
	switch {
	case t.State == domain.TicketSearching:
		t.Estimate = cmp.Or(e.estimateInAny(ctx, t), t.Estimate)
		catchUp(t, e.now())
	case t.Ready != nil && t.Ready.Of > region.CountSteps:
		if count, err := ask(ctx, e, key, &region.Count{Ticket: t.ID}); err == nil {
			t.Ready = count
		}
	}
}

// catchUp keeps a searching ticket's estimate, which must be its own copy, from lying below its wait.
func catchUp(t *domain.Ticket, now time.Time) {
	if t != nil && t.State == domain.TicketSearching && t.Estimate != nil {
		waited := math.Ceil(now.Sub(t.QueuedAt).Seconds()*100) / 100
		t.Estimate.P50S, t.Estimate.P90S = max(t.Estimate.P50S, waited), max(t.Estimate.P90S, waited)
	}
}

// estimateInAny is nil if none of a searching ticket's queues has one to give.
func (e *Engine) estimateInAny(ctx context.Context, t *domain.Ticket) *domain.Estimate {
	each := []domain.TicketRequest{t.TicketRequest}
	if len(t.Queues) > 1 {
		stored, err := e.stored(ctx, t.ID)
		if err != nil {
			return nil
		}
		each = stored.Requests()
	}
	waited := max(1, e.now().Sub(t.QueuedAt))
	estimates := make([]*domain.Estimate, len(each))
	inParallel(len(each), func(i int) {
		query := &region.Estimate{Tickets: each[i : i+1], Waited: waited}
		if answer, err := ask(ctx, e, store.KeyOf(each[i].Queue, each[i].Region), query); err == nil {
			estimates[i] = answer[0]
		}
	})
	return estimate.AnyOf(waited, estimates...)
}

func (e *Engine) stored(ctx context.Context, id string) (*store.Ticket, error) {
	return find(ctx, e.store.Tickets, "ticket", id)
}

// find reads one record. What cannot be an id never reaches the store.
func find[R any](
	ctx context.Context, read func(context.Context, ...string) ([]*R, error), kind, id string,
) (*R, error) {
	if domain.CheckID("id", id) == nil {
		if found, err := read(ctx, id); err != nil {
			return nil, err
		} else if found[0] != nil {
			return found[0], nil
		}
	}
	return nil, errNoSuch(kind, id)
}

func errNoSuch(kind, id string) error {
	return domain.ErrNotFound.Errorf("there is no %s %.*q", kind, domain.MaxNameBytes, id)
}

// Ticket returns a ticket. While it is searching, its estimate is brought up to date.
func (e *Engine) Ticket(ctx context.Context, id string) (t domain.Ticket, err error) {
	defer e.settle(ctx, &err)
	stored, err := e.stored(ctx, id)
	if err != nil {
		return t, err
	}
	t = stored.Clone()
	e.refresh(ctx, &t)
	return t, nil
}

// CancelTicket cancels a ticket, and may be repeated. In a ready check it declines for all its players,
// but within 2 seconds of the check's start that costs a player nothing, once in each cooldown.forget.
// During placement it is refused with [domain.ErrAlreadyMatched], and takes effect if no server is found.
func (e *Engine) CancelTicket(ctx context.Context, id string) (domain.Ticket, error) {
	return e.CancelTicketAs(ctx, id, "")
}

// CancelTicketAs is [Engine.CancelTicket] by one of the ticket's players, who alone is penalised in a ready check.
func (e *Engine) CancelTicketAs(ctx context.Context, id, player string) (t domain.Ticket, err error) {
	defer e.settle(ctx, &err)
	return e.cancel(ctx, region.Cancel{Ticket: id, Player: player, Reason: domain.ReasonRequested})
}

func (e *Engine) cancel(ctx context.Context, c region.Cancel) (domain.Ticket, error) {
	return e.change(ctx, c.Ticket, c.Player, &c, func(t *store.Ticket) (bool, error) {
		if t.State == domain.TicketMatched {
			return true, domain.ErrAlreadyMatched.Errorf("ticket %q is in match %q", t.ID, t.MatchID)
		}
		return t.State.Final(), nil
	})
}

// withdraw ends the ticket of a player who is being erased, whatever its state.
func (e *Engine) withdraw(ctx context.Context, ticket string) error {
	ended := func(t *store.Ticket) (bool, error) { return t.State.Final(), nil }
	_, err := e.change(ctx, ticket, "", &region.Cancel{Ticket: ticket, Reason: domain.ReasonPlayerErased}, ended)
	return err
}

// Accept is one player's yes in a ready check, and may be repeated.
func (e *Engine) Accept(ctx context.Context, ticket, player, match string) (t domain.Ticket, err error) {
	defer e.settle(ctx, &err)
	return e.answer(ctx, region.Answer{Ticket: ticket, Player: player, Match: match, Accept: true})
}

// Decline is one player's no in a ready check, and may be repeated. It ends
// their ticket and earns them a cooldown.
func (e *Engine) Decline(ctx context.Context, ticket, player, match string) (t domain.Ticket, err error) {
	defer e.settle(ctx, &err)
	return e.answer(ctx, region.Answer{Ticket: ticket, Player: player, Match: match})
}

func (e *Engine) answer(ctx context.Context, a region.Answer) (domain.Ticket, error) {
	if err := domain.CheckID("player", a.Player); err != nil {
		return domain.Ticket{}, err
	} else if err := domain.CheckID("match_id", a.Match); err != nil {
		return domain.Ticket{}, err
	}
	return e.change(ctx, a.Ticket, a.Player, &a, func(t *store.Ticket) (bool, error) {
		accepted := t.State == domain.TicketPlacing || t.State == domain.TicketMatched
		repeated := accepted
		if !a.Accept {
			repeated = t.Reason == domain.ReasonDeclined
		}
		if t.MatchID == a.Match && (t.State == domain.TicketAccepting || repeated) {
			return t.State != domain.TicketAccepting, nil
		}
		return true, domain.ErrStaleMatch.Errorf("ticket %q is %s, and not in a ready check for match %q",
			t.ID, t.State, a.Match)
	})
}

// change takes a request about a ticket to its region, unless the stored ticket settles it.
func (e *Engine) change(
	ctx context.Context,
	id,
	player string,
	m call.Request[*domain.Ticket],
	settled func(*store.Ticket) (bool, error),
) (domain.Ticket, error) {
	for range maxMisses {
		t, err := e.stored(ctx, id)
		if err != nil {
			return domain.Ticket{}, err
		}
		if player != "" && !t.HasPlayer(player) {
			return domain.Ticket{}, domain.ErrInvalid.Errorf("%q is not on ticket %q", player, id).In("player")
		}
		if done, err := settled(t); err != nil {
			return domain.Ticket{}, err
		} else if done {
			return t.Clone(), nil
		}
		changed, err := write(ctx, e, store.KeyOf(t.Queue, t.Region), m)
		if t.State == domain.TicketSearching { // after a miss too, since its region may have been behind
			e.recheckInQueues(ctx, &t.Ticket)
		}
		if err == nil {
			return changed.Clone(), nil
		} else if !errors.Is(err, region.ErrMissed) {
			return domain.Ticket{}, err
		}
	}
	return domain.Ticket{}, errMissed(id)
}

func errMissed(id string) error {
	return domain.ErrUnavailable.Errorf("ticket %q is changing hands; try again", id)
}
