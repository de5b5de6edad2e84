package remote

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"

	"github.com/muster/muster/domain"
)

// A trace holds each line until its ticket ends, since it may yet be cancelled, and writes them in the order that
// they came.
type trace struct {
	out     *json.Encoder
	written int
	held    []*line
	live    map[string]*line
	// salt makes the new ids, and is forgotten. It is nil if ids are kept.
	salt []byte
}

type line struct {
	domain.Arrival
	ended bool
}

// update takes a ticket's latest body. One in several queues keeps all that it began with,
// and only the events of its search have that body as each of them took it.
func (l *line) update(t domain.Ticket, others []domain.TicketRequest) {
	began := l.Queues
	switch {
	case t.Queues == nil:
		l.TicketRequest = t.TicketRequest
	case t.State == domain.TicketSearching && (len(t.Queues) >= len(began) || !l.hasPlayers(t.Players)):
		l.TicketRequest = merged(t.TicketRequest, others)
	}
	if began != nil {
		l.Queues = began
	}
}

func (l *line) hasPlayers(players []domain.Player) bool {
	return slices.EqualFunc(l.Players, players, func(a, b domain.Player) bool { return a.ID == b.ID })
}

func newTrace(w io.Writer, anonymise bool) *trace {
	t := &trace{out: json.NewEncoder(w), live: map[string]*line{}}
	t.out.SetEscapeHTML(false)
	if anonymise {
		t.salt = []byte(rand.Text())
	}
	return t
}

func (t *trace) note(ticket domain.Ticket, others ...domain.TicketRequest) error {
	l := t.live[ticket.ID]
	if l == nil {
		if ticket.State != domain.TicketSearching || ticket.FirstTicketID != "" {
			return nil // it was queued before the recording began, or is the successor of one that a replay has matched
		}
		l = &line{Arrival: domain.Arrival{QueuedAt: ticket.QueuedAt}}
		t.live[ticket.ID] = l
		t.held = append(t.held, l)
	}
	l.update(ticket, others)
	l.ended = ticket.State.Final()
	if ticket.State == domain.TicketCancelled && !ticket.EndedAt.Before(l.QueuedAt) {
		l.CancelAt = ticket.EndedAt
	}
	if l.ended {
		delete(t.live, ticket.ID)
	}
	return t.write()
}

// close writes the tickets that are still waiting too.
func (t *trace) close() error {
	for _, l := range t.live {
		l.ended = true
	}
	return t.write()
}

func (t *trace) write() error {
	for len(t.held) > 0 && t.held[0].ended {
		arrival := t.held[0].Arrival
		t.held[0] = nil
		t.held = t.held[1:]
		if t.salt != nil {
			t.anonymise(&arrival.TicketRequest)
		}
		if err := t.out.Encode(arrival); err != nil {
			return err
		}
		t.written++
	}
	return nil
}

func (t *trace) anonymise(r *domain.TicketRequest) {
	r.ID = t.alias("t", r.ID)
	r.Data = nil
	for i := range r.Players {
		p := &r.Players[i]
		p.ID = t.alias("p", p.ID)
		p.Name, p.Data = "", nil
	}
}

func (t *trace) alias(kind, id string) string {
	mac := hmac.New(sha256.New, t.salt)
	mac.Write([]byte(kind + id))
	return kind + hex.EncodeToString(mac.Sum(nil)[:10])
}
