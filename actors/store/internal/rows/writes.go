package rows

import (
	"bytes"
	"encoding/json"
	"strconv"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Writes is a batch as rows. A table has each key at most once.
// PostgreSQL has a type for each struct here, with the same fields in the same order.
type Writes struct {
	Fences           []Fence
	Tickets, Matches []Head
	Bodies           []Body
	Players          []Player
	Ratings          []Rating
	History          []Move
	Pools            []Pool
	Erasures         []Erasure
	Lessons          []Lesson
	Rules            []Rules // at most one
	Tallies          []Tally // likewise
	Folded           []int64 // tallies to delete, which must all be there
	Hours            []Hour
	Pages            []Page
}

// A Fence is a [store.Fence].
type Fence struct {
	Queue, Region string
	Epoch         int64
}

// Stale is the error for a fence that is not the stored one.
func (f Fence) Stale() error {
	return &store.FencedError{Key: store.Key{Queue: f.Queue, Region: f.Region}}
}

// Held is the end time of a ticket that is kept for its match.
const Held = -1

// A Head is the row of a ticket or a match. Its times are [Micros].
type Head struct {
	ID, Queue, Region, State string
	EndedAt, ChangedAt       int64
	// Replaces is the revision that must be stored, or [store.Absent].
	Revision, Replaces int
	BodyName           string
	Edition            int
	Head               []byte

	// Of a ticket: the match that it is kept for.
	Holder string
	// Of a match.
	MatchedAt, ReadyAt int64
	// Players is a JSON list of ids. It is empty for a match whose players
	// are as they were, and for a ticket that has not ended unmatched.
	Players string
	// Live is 1 for a match that is so, or else 0.
	Live int
	// Queues is a JSON list of the names, for a ticket that is [store.Ticket.Listed]. It is empty for any other.
	Queues string
}

// A Body is one edition of the bulk of a ticket or a match.
type Body struct {
	Name    string
	Edition int
	Body    []byte
}

// A Player is deleted if Head is nil.
type Player struct {
	ID                        string
	Version, Replaces, IdleAt int64
	Head                      []byte
}

// An Erasure is a [store.Erasure], with its player's [store.Digest].
type Erasure struct{ Player, Pool, Digest string }

// A Lesson is a [store.Lesson].
type Lesson struct {
	Queue, Region string
	Body          []byte
}

// Micros is a time as a column holds it: 0 for none, or else Unix microseconds from 1 up.
func Micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return max(1, t.UnixMicro())
}

// bodyName starts with the record's own start, so that bodies are stored in order whatever their ids,
// and so that a ticket's body outlives the next use of its id.
func bodyName(id string, began time.Time) string {
	return strconv.FormatInt(Micros(began), 36) + " " + id
}

// WritesOf encodes each head once, for both its row and the journal.
func WritesOf(b *store.Batch) (*Writes, error) {
	e := encoder{at: Micros(b.At), tickets: map[string]int{}, matches: map[string]int{}}
	e.json = json.NewEncoder(&e.buffer)
	e.json.SetEscapeHTML(false)
	for _, f := range b.Fences {
		e.Fences = append(e.Fences, Fence{f.Key.Queue, f.Key.Region, f.Epoch})
	}
	for _, c := range b.Changes {
		if c.Match != nil {
			e.Matches = e.put(e.Matches, e.matches, c, e.match(c))
		} else {
			e.Tickets = e.put(e.Tickets, e.tickets, c, e.ticket(c.Ticket))
		}
	}
	for _, p := range b.Players {
		row := Player{ID: p.ID, Version: p.Version, Replaces: p.Replaces, IdleAt: idleAt(p)}
		if !p.Empty() {
			row.Head = e.encode(p)
		}
		e.Players = append(e.Players, row)
	}
	e.ratings(b.Ratings)
	for _, p := range b.Pools {
		e.Pools = append(e.Pools, Pool{p.Key, e.encode(p)})
	}
	for _, erasure := range b.Erasures {
		row := Erasure{erasure.Player, store.PoolKey(erasure.Pool), store.Digest(erasure.Player)}
		e.Erasures = append(e.Erasures, row)
	}
	lessons := map[store.Key][]byte{}
	for _, l := range b.Lessons {
		lessons[l.Key] = l.Body
	}
	for key, body := range lessons {
		e.Lessons = append(e.Lessons, Lesson{key.Queue, key.Region, body})
	}
	if r := b.Rules; r != nil {
		e.Rules = []Rules{{r.Version, r.Text, r.Given, e.at, r.Version - store.KeptVersions}}
	}
	e.tally(b.Sums)
	return &e.Writes, e.err
}

type encoder struct {
	Writes
	at               int64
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

type ticketBody struct {
	*domain.TicketRequest
	Standings []store.Standing `json:"standings,omitempty"`
	Others    []store.Presence `json:"others,omitempty"`
}

type matchBody struct {
	Teams []domain.Team `json:"teams"`
}

func (e *encoder) ticket(t *store.Ticket) Head {
	key := store.KeyOf(t.Queue, t.Region)
	head := *t
	row := Head{
		ID:      t.ID,
		Queue:   key.Queue,
		Region:  key.Region,
		State:   string(t.State),
		EndedAt: Micros(t.EndedAt),
		Edition: t.Edition,
		Holder:  t.Holder(),
		Queues:  e.listedQueues(t),
	}
	row.ChangedAt = max(e.at, row.EndedAt)
	if row.Holder != "" {
		row.EndedAt = Held
	}
	if t.Edition > 0 {
		row.BodyName = bodyName(t.ID, t.QueuedAt)
		head.TicketRequest = domain.TicketRequest{ID: t.ID}
		head.Standings, head.Others = nil, nil
		if t.Edition == t.Revision {
			body := e.encode(ticketBody{&t.TicketRequest, withoutMemories(t.Standings), othersWithoutMemories(t.Others)})
			e.Bodies = append(e.Bodies, Body{row.BodyName, t.Edition, body})
		}
	}
	row.Players = e.unmatchedPlayers(t)
	row.Head = e.encode(&head)
	return row
}

func (e *encoder) match(c store.Change) Head {
	m := c.Match
	key := store.KeyOf(m.Queue, m.Region)
	head := *m
	row := Head{
		ID:        m.ID,
		Queue:     key.Queue,
		Region:    key.Region,
		State:     string(m.State),
		EndedAt:   Micros(m.EndedAt),
		Edition:   m.Edition,
		MatchedAt: Micros(m.MatchedAt), ReadyAt: Micros(m.ReadyAt),
	}
	row.ChangedAt = max(e.at, row.EndedAt)
	if m.Live() {
		row.Live = 1
	}
	if m.Edition > 0 {
		row.BodyName = bodyName(m.ID, m.MatchedAt)
		head.Teams = nil
		if m.Edition == m.Revision {
			e.Bodies = append(e.Bodies, Body{row.BodyName, m.Edition, e.encode(matchBody{m.Teams})})
		}
	}
	if c.New || m.Edition == m.Revision {
		ids := []string{}
		for _, s := range m.Everyone() {
			ids = append(ids, s.ID)
		}
		row.Players = string(e.encode(ids))
	}
	row.Head = e.encode(&head)
	return row
}

// put adds a change's row, or replaces an earlier one with its id, and journals it.
func (e *encoder) put(rows []Head, index map[string]int, c store.Change, row Head) []Head {
	row.Replaces, row.Revision = c.Revisions()
	if !c.Quiet {
		e.journal(c, row.Head)
	}
	i, again := index[row.ID]
	if !again {
		index[row.ID] = len(rows)
		return append(rows, row)
	}
	if row.Replaces != rows[i].Revision {
		e.err = c.Stale()
	}
	row.Replaces = rows[i].Replaces
	if row.Players == "" {
		row.Players = rows[i].Players
	}
	rows[i] = row
	return rows
}
