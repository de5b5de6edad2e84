package rows

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// Writes is a batch as rows. A table has each id at most once.
type Writes struct {
	Fences                             []store.Fence
	Tickets, Matches, Players, Ratings []Row
	Pages                              []Page
}

// A Row is a record and the columns that it is found by. A nil Body deletes it.
type Row struct {
	ID   string
	Body []byte

	// Of tickets and matches. The times are [Micros].
	store.Key
	State            string
	EndedAt, ReadyAt int64
	// New is set if the id must be free.
	New bool

	// Of players.
	Version, Replaces int64
}

// Micros is a time as a column holds it: 0 for none, or else Unix microseconds from 1 up.
func Micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return max(1, t.UnixMicro())
}

func (s Store) Commit(ctx context.Context, b *store.Batch) error {
	w, err := writesOf(b)
	if err != nil {
		return err
	}
	return s.Write(ctx, w)
}

// writesOf encodes each change once, for both its row and the journal.
func writesOf(b *store.Batch) (*Writes, error) {
	e := encoder{writes: Writes{Fences: b.Fences}, tickets: map[string]int{}, matches: map[string]int{}}
	e.json = json.NewEncoder(&e.buffer)
	e.json.SetEscapeHTML(false)
	for _, c := range b.Changes {
		e.change(c, Micros(b.At))
	}
	for _, p := range b.Players {
		row := Row{ID: p.ID, Version: p.Version, Replaces: p.Replaces}
		if !p.Empty() {
			row.Body = e.encode(p)
		}
		e.writes.Players = append(e.writes.Players, row)
	}
	for _, r := range b.Ratings {
		row := Row{ID: r.Player}
		if len(r.Pools) > 0 {
			row.Body = e.encode(r)
		}
		e.writes.Ratings = append(e.writes.Ratings, row)
	}
	return &e.writes, e.err
}

type encoder struct {
	writes           Writes
	tickets, matches map[string]int // each id's row
	buffer           bytes.Buffer
	json             *json.Encoder
	err              error
}

func (e *encoder) encode(record any) []byte {
	e.buffer.Reset()
	if err := e.json.Encode(record); err != nil {
		e.err = err
	}
	return bytes.Clone(bytes.TrimSpace(e.buffer.Bytes()))
}

func (e *encoder) change(c store.Change, at int64) {
	if m := c.Match; m != nil {
		row := Row{ID: m.ID, Body: e.encode(m), Key: store.KeyOf(m.Queue, m.Region), State: string(m.State), EndedAt: Micros(m.EndedAt), ReadyAt: Micros(m.ReadyAt)}
		e.writes.Matches, e.writes.Pages = put(e.writes.Matches, e.matches, row), appendEvent(e.writes.Pages, matchLine, row.Body, at)
		return
	}
	t := c.Ticket
	row := Row{ID: t.ID, Body: e.encode(t), Key: store.KeyOf(t.Queue, t.Region), State: string(t.State), EndedAt: Micros(t.EndedAt), New: c.New}
	e.writes.Tickets, e.writes.Pages = put(e.writes.Tickets, e.tickets, row), appendEvent(e.writes.Pages, ticketLine, row.Body, at)
}

// put adds a row, or replaces an earlier one with its id.
func put(rows []Row, index map[string]int, row Row) []Row {
	if i, again := index[row.ID]; again {
		row.New = rows[i].New
		rows[i] = row
		return rows
	}
	index[row.ID] = len(rows)
	return append(rows, row)
}
