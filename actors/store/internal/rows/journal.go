package rows

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// pageBytes is the size past which a page takes no more events.
const pageBytes = 128 << 10

// A line of a page is one of these bytes, and then a record's JSON.
const (
	ticketLine = 't'
	matchLine  = 'm'
)

// A Page is a row of the journal: events of one commit, a line each.
type Page struct {
	Last   uint64 // the cursor of its last event; set by the database
	Events int
	At     int64 // [Micros]
	Body   []byte
}

func appendEvent(pages []Page, kind byte, record []byte, at int64) []Page {
	if len(pages) == 0 || len(pages[len(pages)-1].Body) >= pageBytes {
		pages = append(pages, Page{At: at})
	}
	p := &pages[len(pages)-1]
	p.Events, p.Body = p.Events+1, append(append(append(p.Body, kind), record...), '\n')
	return pages
}

func (s Store) Events(ctx context.Context, after uint64) (events []store.Event, err error) {
	pages, err := s.Pages(ctx, after)
	if err != nil {
		return nil, err
	}
	if len(pages) == 0 || pages[0].Last-uint64(pages[0].Events) > after {
		oldest, latest, err := s.Cursors(ctx)
		if err == nil && (after < oldest || after > latest) {
			err = store.Expired(after, oldest, latest)
		}
		return nil, err
	}
	for _, p := range pages {
		cursor := p.Last - uint64(p.Events)
		for line := range bytes.Lines(p.Body) {
			if cursor++; cursor <= after {
				continue
			}
			e := store.Event{Cursor: cursor, At: time.UnixMicro(p.At).UTC()}
			switch line[0] {
			case matchLine:
				e.Match, err = decode[store.Match](line[1:])
			case ticketLine:
				e.Ticket, err = decode[store.Ticket](line[1:])
			default:
				err = fmt.Errorf("event %d is of the kind %q, which this release does not know", cursor, line[0])
			}
			if err != nil {
				return nil, err
			}
			events = append(events, e)
		}
	}
	return events, nil
}
