package rows

import (
	"context"
	"fmt"

	"github.com/muster/muster/actors/internal/store"
)

// dumpPage is how many records a dump holds in memory.
const dumpPage = 2000

// Dump gives all of a store that nobody is writing, in parts, as the writes that
// make it again in an empty one. Its pages go on from the store's oldest cursor.
func (s Store) Dump(ctx context.Context, write func(*Writes) error) error {
	for _, table := range []Table{Tickets, Matches, Players, Ratings} {
		for after := ""; ; {
			w, last, err := s.dumpRecords(ctx, table, after)
			if err != nil {
				return err
			} else if last == "" {
				break
			} else if err := write(w); err != nil {
				return err
			}
			after = last
		}
	}
	cursor, _, err := s.Cursors(ctx)
	for err == nil {
		var pages []Page
		if pages, err = s.Pages(ctx, cursor); len(pages) == 0 || err != nil {
			break
		}
		cursor, err = pages[len(pages)-1].Last, write(&Writes{Pages: pages})
	}
	return err
}

// dumpRecords reads one page of a table, and returns its last id.
func (s Store) dumpRecords(ctx context.Context, table Table, after string) (w *Writes, last string, err error) {
	var b store.Batch
	page := store.Filter{After: after, Limit: dumpPage}
	query := fmt.Sprintf("SELECT body FROM %s WHERE id > $1 ORDER BY id LIMIT %d", table, dumpPage)
	switch table {
	case Tickets:
		var tickets []*store.Ticket
		tickets, err = s.ListTickets(ctx, page)
		for _, t := range tickets {
			b.Changes, last = append(b.Changes, store.Change{Ticket: t, New: true}), t.ID
		}
	case Matches:
		var matches []*store.Match
		matches, err = s.ListMatches(ctx, page)
		for _, m := range matches {
			b.Changes, last = append(b.Changes, store.Change{Match: m}), m.ID
		}
	case Players:
		if b.Players, err = decodeAll[store.Player](s.Bodies(ctx, query, after)); len(b.Players) > 0 {
			last = b.Players[len(b.Players)-1].ID
		}
	case Ratings:
		if b.Ratings, err = decodeAll[store.Ratings](s.Bodies(ctx, query, after)); len(b.Ratings) > 0 {
			last = b.Ratings[len(b.Ratings)-1].Player
		}
	}
	if err != nil {
		return nil, "", err
	}
	w, err = writesOf(&b)
	w.Pages = nil // a copy of a record is no event
	return w, last, err
}
