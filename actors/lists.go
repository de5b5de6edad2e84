package actors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	defaultPage = 100
	maxPage     = 1000
)

// A Filter selects one page of tickets or matches, in the order of their ids. Empty fields select everything.
type Filter struct {
	State, Queue, Region string
	// After is the next of the page before.
	After string
	// Limit is at most 1,000. The default is 100.
	Limit int
	// NewestFirst lists matches by when they formed, whatever their ids. For tickets it turns the order round.
	NewestFirst bool

	// Player selects the tickets that a player is on, or the matches in which they have had a seat.
	Player string
	// Since and Until select matches only: those that formed at or after the one, and before the other.
	Since, Until time.Time
}

// Tickets lists tickets. Next is empty on the last page.
func (e *Engine) Tickets(ctx context.Context, f Filter) (page []domain.Ticket, next string, err error) {
	defer e.settle(ctx, &err)
	if !f.Since.IsZero() || !f.Until.IsZero() {
		return nil, "", domain.ErrInvalid.Errorf("since and until select matches, not tickets")
	}
	states := []domain.TicketState{
		domain.TicketSearching, domain.TicketAccepting, domain.TicketPlacing,
		domain.TicketMatched, domain.TicketCancelled, domain.TicketTimedOut,
	}
	return list(ctx, f, states, e.listTickets, func(t *store.Ticket) (domain.Ticket, string) {
		shown := t.Clone()
		catchUp(&shown, e.now())
		return shown, t.ID
	})
}

// Matches lists matches. Next is empty on the last page.
func (e *Engine) Matches(ctx context.Context, f Filter) (page []domain.Match, next string, err error) {
	defer e.settle(ctx, &err)
	states := []domain.MatchState{
		domain.MatchAccepting,
		domain.MatchPlacing,
		domain.MatchReady,
		domain.MatchFinished,
		domain.MatchAborted,
	}
	show := func(m *store.Match) (domain.Match, string) { return m.Clone(), m.ID }
	if !f.NewestFirst {
		return list(ctx, f, states, e.store.ListMatches, show)
	}
	var formed time.Time
	if f.After != "" {
		formed, f.After, err = e.placeOf(ctx, f.After)
		if err != nil {
			return nil, "", err
		}
	}
	read := func(ctx context.Context, f store.Filter) ([]*store.Match, error) {
		f.AfterFormed = formed
		return e.store.ListMatches(ctx, f)
	}
	page, next, err = list(ctx, f, states, read, show)
	if next != "" {
		next = fmt.Sprintf("%d~%s", page[len(page)-1].MatchedAt.UnixNano(), next)
	}
	return page, next, err
}

// placeOf reads the cursor of a list of the newest matches. That has its match's time beside its id, so that the list
// goes on even if the match has expired. The id alone will do for a match that is still kept.
func (e *Engine) placeOf(ctx context.Context, after string) (formed time.Time, id string, err error) {
	digits, id, found := strings.Cut(after, "~")
	if nanos, err := strconv.ParseInt(digits, 10, 64); found && id != "" && err == nil {
		return time.Unix(0, nanos), id, nil
	}
	match, err := e.Match(ctx, after)
	if errors.Is(err, domain.ErrNotFound) {
		err = domain.ErrInvalid.Errorf("%.40q is not the next of a page of the newest matches", after).In("after")
	}
	return match.MatchedAt, after, err
}

func list[R, T any, S ~string](
	ctx context.Context,
	f Filter,
	states []S,
	read func(context.Context, store.Filter) ([]*R, error),
	show func(*R) (T, string),
) (page []T, next string, err error) {
	key := store.KeyOf(strings.TrimSpace(f.Queue), strings.TrimSpace(f.Region))
	err = cmp.Or(
		checkWord("state", S(f.State), states),
		checkLimit(f.Limit),
		checkSpan(f.Since, f.Until),
		checkKey(key),
		checkGivenID("after", f.After),
		checkGivenID("player", f.Player),
	)
	if err != nil {
		return nil, "", err
	}
	limit := cmp.Or(f.Limit, defaultPage)
	records, err := read(ctx, store.Filter{
		Key:      key,
		State:    f.State,
		Player:   f.Player,
		Since:    f.Since,
		Until:    f.Until,
		Backward: f.NewestFirst,
		After:    f.After,
		Limit:    limit + 1,
	})
	page = make([]T, min(limit, len(records)))
	for i := range page {
		page[i], next = show(records[i])
	}
	if len(records) <= limit {
		next = ""
	}
	return page, next, err
}
