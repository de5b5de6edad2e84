package feed

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Follower is a watch that outlasts its ticket's match being ready, and goes on into each successor.
type Follower struct{ *TicketWatch }

// endOf is what the watches for a match's end are kept under. No ticket's id has a control character.
func endOf(match string) string { return "\x00" + match }

// subject names the watches that an event is for.
func subject(e store.Event) string {
	if e.Ticket != nil {
		return e.Ticket.ID
	} else if !e.Match.EndedAt.IsZero() {
		return endOf(e.Match.ID)
	}
	return ""
}

// Next is as a [TicketWatch]'s, but returns io.EOF only once a ticket has ended that can have no successor.
func (f *Follower) Next(ctx context.Context) (store.Event, error) {
	event, err := f.TicketWatch.Next(ctx)
	switch last := f.last; {
	case !errors.Is(err, io.EOF) || last == nil || last.State != domain.TicketMatched:
		return event, err
	case last.NextTicketID != "":
		next, err := f.feed.WatchTicket(ctx, last.NextTicketID)
		if next == nil {
			return event, cmp.Or(err, io.EOF)
		}
		f.Close()
		f.TicketWatch = next
		return next.Next(ctx)
	}
	cursor, err := f.feed.awaitEnd(ctx, f.last.MatchID)
	if err != nil {
		return event, err
	}
	// An abort revises its match's tickets in the same commit.
	found, err := f.feed.store.Tickets(ctx, f.id)
	if err != nil {
		return event, err
	}
	revised := found[0] != nil && found[0].Revision > f.last.Revision && found[0].MatchID == f.last.MatchID
	if !revised {
		return event, io.EOF
	}
	f.last = found[0]
	return store.Event{Cursor: cursor, Change: store.Change{Ticket: f.last}}, nil
}

// awaitEnd waits until a match has ended, and returns a cursor of about then.
func (f *Feed) awaitEnd(ctx context.Context, match string) (uint64, error) {
	_, latest, err := f.store.Cursors(ctx)
	if err != nil {
		return 0, err
	}
	w := &TicketWatch{feed: f, id: endOf(match), changes: make(chan store.Event, 1)}
	f.add(w, latest)
	defer w.Close()
	if found, err := f.store.Matches(ctx, match); err != nil || found[0] == nil || !found[0].EndedAt.IsZero() {
		return latest, err
	}
	select {
	case e, open := <-w.changes:
		if !open {
			return 0, w.err
		}
		return e.Cursor, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}
