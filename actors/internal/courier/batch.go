package courier

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/view"
	"github.com/muster/muster/domain"
)

// mostBytes is the size of a full batch: just under what many proxies and platforms let through.
const mostBytes = 1_000_000

// A batch is one call to the receiver. It stands for the events after one cursor and through another.
type batch struct {
	id      string
	through uint64
	body    []byte
	// events is how many the body has, which is none if the receiver wants none of them.
	events int
	oldest time.Time
	// full is set if more events are known to be waiting.
	full bool
}

// settle moves a delivery past the batch. Behind a full one, the lag stands until the next says what it is.
func (b batch) settle(d *store.Delivery) {
	d.Cursor, d.Through = b.through, b.through
	if !b.full {
		d.WaitingSince = time.Time{}
	}
}

// An event is written as the backend's stream writes it.
type event[T domain.Ticket | domain.Match | loss] struct {
	ID   uint64    `json:"id"`
	Type string    `json:"type"`
	At   time.Time `json:"at"`
	Data T         `json:"data"`

	OtherQueues []domain.TicketRequest `json:"other_queues,omitempty"`
}

// A loss is the cursors of the events that expired.
type loss struct {
	After   uint64 `json:"after"`
	Through uint64 `json:"through"`
}

// A packer makes batches. The same events always make the same batch.
type packer struct {
	types map[string]bool
	// prefix keeps the ids of one store's batches from those of another's.
	prefix    string
	mostBytes int
}

func newPacker(types map[string]bool, secret []byte) packer {
	digest := sha256.Sum256(slices.Concat([]byte("events\x00"), secret))
	return packer{types: types, prefix: fmt.Sprintf("e_%x", digest[:4]), mostBytes: mostBytes}
}

// pack takes as many events as fit, and at least one.
func (p packer) pack(events []domain.Event, after uint64) (batch, error) {
	var b batch
	var texts [][]byte
	size := len(enclose(nil))
	for _, e := range events {
		if p.types[e.Type()] {
			text, err := encode(e)
			if err != nil {
				return b, err
			}
			size += len(text) + len(",")
			if size > p.mostBytes && len(texts) > 0 {
				b.full = true
				break
			}
			if len(texts) == 0 {
				b.oldest = e.At
			}
			texts = append(texts, text)
		}
		b.through = e.Cursor
	}
	b.id = fmt.Sprintf("%s_%d_%d", p.prefix, after, b.through)
	b.body = enclose(texts)
	b.events = len(texts)
	return b, nil
}

// repack makes again the batch that ended at a cursor.
func (p packer) repack(events []domain.Event, after, through uint64) (batch, error) {
	events = slices.DeleteFunc(events, func(e domain.Event) bool { return e.Cursor > through })
	p.mostBytes = math.MaxInt
	b, err := p.pack(events, after)
	b.through = through // even if that event has been damaged since
	return b, err
}

// packLoss gives its event the id of the last that was lost, so that ids still only rise.
func (p packer) packLoss(after, through uint64, now time.Time) (batch, error) {
	text, err := json.Marshal(event[loss]{ID: through, Type: "events.lost", At: now, Data: loss{after, through}})
	id := fmt.Sprintf("%s_%d_%d_lost", p.prefix, after, through)
	return batch{id: id, through: through, body: enclose([][]byte{text}), events: 1, oldest: now}, err
}

func encode(e domain.Event) ([]byte, error) {
	if e.Match != nil {
		return json.Marshal(event[domain.Match]{ID: e.Cursor, Type: e.Type(), At: e.At, Data: view.Events.Match(*e.Match)})
	}
	out := event[domain.Ticket]{ID: e.Cursor, Type: e.Type(), At: e.At, Data: view.Events.Ticket(*e.Ticket)}
	for _, request := range e.OtherQueues {
		out.OtherQueues = append(out.OtherQueues, view.Events.Ticket(domain.Ticket{TicketRequest: request}).TicketRequest)
	}
	return json.Marshal(out)
}

func enclose(texts [][]byte) []byte {
	return slices.Concat([]byte(`{"events":[`), bytes.Join(texts, []byte(",")), []byte("]}"))
}
