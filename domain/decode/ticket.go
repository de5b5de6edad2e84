package decode

import (
	"time"

	"github.com/muster/muster/domain"
)

// Ticket reads the body of a request for a ticket. What the queue's rules decide,
// such as whether it needs a region, is left to [domain.Rules.Normalise].
func (d *Decoder) Ticket(text []byte) (domain.TicketRequest, error) {
	return Body[domain.TicketRequest](d, text)
}

// Arrival reads a line of a trace.
func (d *Decoder) Arrival(text []byte) (domain.Arrival, error) {
	var usual domain.Arrival
	if d.readUsual(text, &usual) {
		return usual, nil
	}
	a, err := Body[domain.Arrival](d, text)
	if err == nil && !a.CancelAt.IsZero() && a.CancelAt.Before(a.QueuedAt) {
		return a, invalid("%s is before queued_at", a.CancelAt.Format(time.RFC3339Nano)).In("cancel_at")
	}
	return a, err
}
