package rows

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// pageBytes is the size past which a page takes no more events.
const pageBytes = 128 << 10

// A line of a page is one of these bytes, and then a record's head.
const (
	ticketLine = 't'
	matchLine  = 'm'
	updateLine = 'u' // of a match within its state
)

// A Page is a row of the journal: events of one commit, a line each.
type Page struct {
	Events int
	At     int64 // [Micros]
	Body   []byte
}

func (e *encoder) journal(c store.Change, head []byte) {
	kind := byte(ticketLine)
	if c.Match != nil {
		kind = matchLine
		if c.Updated {
			kind = updateLine
		}
	}
	if len(e.Pages) == 0 || len(e.Pages[len(e.Pages)-1].Body) >= pageBytes {
		e.Pages = append(e.Pages, Page{At: e.at})
	}
	p := &e.Pages[len(e.Pages)-1]
	p.Events++
	p.Body = append(append(append(p.Body, kind), head...), '\n')
}

// A storedPage has the cursor of its last event.
type storedPage struct {
	Page
	last uint64
}

func (p *storedPage) fields() []any { return []any{&p.last, &p.Events, &p.At, &p.Body} }

// Events passes over a damaged event, and the cursors that a restore skipped.
func (s *Store) Events(ctx context.Context, after uint64) (events []store.Event, err error) {
	const next = "SELECT last, events, at, body FROM journal WHERE last > $1 ORDER BY last LIMIT 16"
	for events = s.tail.after(after); len(events) == 0; {
		pages, err := Collect(ctx, brief{s}, (*storedPage).fields, next, int64(min(after, math.MaxInt64)))
		if err != nil {
			return nil, err
		}
		if len(pages) == 0 {
			return nil, s.checkKept(ctx, after)
		}
		if pages[0].last-uint64(pages[0].Events) > after {
			if err := s.checkBeforeGap(ctx, after); err != nil {
				return nil, err
			}
		}
		last := pages[len(pages)-1].last
		if err := s.Confirm(ctx, last); err != nil {
			return nil, err
		}
		events, err = s.withBodies(ctx, s.heads(pages, after), after)
		if err != nil {
			return nil, err
		}
		after = last
	}
	return events, nil
}

func (s *Store) checkKept(ctx context.Context, cursor uint64) error {
	oldest, latest, err := s.Cursors(ctx)
	if err == nil && (cursor < oldest || cursor > latest) {
		return store.Expired(cursor, oldest, latest)
	}
	return err
}

// checkBeforeGap is for a cursor whose next number is in no page. It is good only if it is the last before a restore.
func (s *Store) checkBeforeGap(ctx context.Context, cursor uint64) error {
	if err := s.checkKept(ctx, cursor); err != nil {
		return err
	}
	const pageEnd = `SELECT last FROM journal WHERE last = $1
		UNION ALL SELECT compacted FROM store WHERE compacted = $1`
	found, err := Collect(ctx, brief{s}, Column[int64], pageEnd, int64(cursor))
	if err == nil && len(found) == 0 {
		return store.Lost(cursor)
	}
	return err
}

// heads decodes the events after a cursor, but for their bodies.
func (s *Store) heads(pages []storedPage, after uint64) (events []store.Event) {
	for _, p := range pages {
		cursor := p.last - uint64(p.Events)
		for line := range bytes.Lines(p.Body) {
			cursor++
			if cursor <= after || cursor > p.last {
				continue
			}
			e := store.Event{Cursor: cursor, At: time.UnixMicro(p.At).UTC()}
			e.Updated = line[0] == updateLine
			switch line[0] {
			case matchLine, updateLine:
				e.Match = new(store.Match)
			case ticketLine:
				e.Ticket = new(store.Ticket)
			default:
				s.skip(cursor, fmt.Errorf("it is of the unknown kind %q", line[0]))
				continue
			}
			if record, _, _ := partsOf(e); json.Unmarshal(line[1:], record) != nil {
				s.skip(cursor, fmt.Errorf("%.40q is not a record", line[1:]))
				continue
			}
			events = append(events, e)
		}
	}
	return events
}

// partsOf returns an event's record, and the name and edition of its body.
func partsOf(e store.Event) (record any, name string, edition int) {
	if e.Match != nil {
		return e.Match, bodyName(e.Match.ID, e.Match.MatchedAt), e.Match.Edition
	}
	return e.Ticket, bodyName(e.Ticket.ID, e.Ticket.QueuedAt), e.Ticket.Edition
}

func (s *Store) withBodies(ctx context.Context, heads []store.Event, after uint64) (events []store.Event, err error) {
	type key struct {
		name    string
		edition int
	}
	names := make([]string, len(heads))
	bodies := map[key][]byte{}
	for i, e := range heads {
		_, names[i], _ = partsOf(e)
	}
	err = s.Lookup(ctx, "SELECT name, edition, body FROM bodies WHERE name", names, func(scan Scan) error {
		var b Body
		err := scan(&b.Name, &b.Edition, &b.Body)
		bodies[key{b.Name, b.Edition}] = b.Body
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, e := range heads {
		record, name, edition := partsOf(e)
		var damage error
		if edition > 0 {
			damage = json.Unmarshal(bodies[key{name, edition}], record)
		}
		if damage == nil {
			damage = whole(record, e.ID())
		}
		if damage == nil {
			events = append(events, e)
		} else if err := s.checkKept(ctx, after); err != nil {
			return nil, err // a compaction took the body after the page was read
		} else {
			s.skip(e.Cursor, damage)
		}
	}
	return events, nil
}

// skip tells of a damaged event once.
func (s *Store) skip(cursor uint64, cause error) {
	if _, told := s.told.LoadOrStore(cursor, true); !told {
		(*s.onDamage.Load())(fmt.Errorf("event %d cannot be read, and is passed over: %w", cursor, cause))
	}
}
