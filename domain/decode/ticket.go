package decode

import (
	"time"

	"github.com/muster/muster/domain"
)

// Each list starts with its required fields.
var (
	requestFields = []string{"region", "players", "id", "queue", "data"}
	arrivalFields = []string{"region", "players", "queued_at", "id", "queue", "data", "cancel_at"}
	playerFields  = []string{"id", "latency_ms", "mmr", "primary_role", "secondary_role", "name", "data"}
)

// Ticket reads the body of a request for a ticket.
func (d *Decoder) Ticket(text []byte) (domain.TicketRequest, error) {
	a, err := d.ticket(text, requestFields, 2)
	return a.TicketRequest, asError(err)
}

// Arrival reads a line of a trace.
func (d *Decoder) Arrival(text []byte) (domain.Arrival, error) {
	a, err := d.ticket(text, arrivalFields, 3)
	if err == nil && !a.CancelAt.IsZero() && a.CancelAt.Before(a.QueuedAt) {
		err = invalid("%s is before queued_at", a.CancelAt.Format(time.RFC3339Nano)).In("cancel_at")
	}
	return a, asError(err)
}

func (d *Decoder) ticket(text []byte, fields []string, required int) (a domain.Arrival, err *domain.Error) {
	root, err := d.parse(text)
	if err != nil {
		return a, err
	}
	err = d.object(root, fields, required, func(field string, v *value) (err *domain.Error) {
		switch field {
		case "id":
			a.ID, err = d.text(v)
		case "queue":
			a.Queue, err = d.word(v)
		case "region":
			a.Region, err = d.word(v)
		case "players":
			a.Players, err = list(v, field, d.player)
		case "data":
			a.Data = data(v)
		case "queued_at":
			a.QueuedAt, err = d.time(v)
		case "cancel_at":
			if !d.blank(v) {
				a.CancelAt, err = d.time(v)
			}
		}
		return err
	})
	return a, err
}

func (d *Decoder) player(v *value) (p domain.Player, err *domain.Error) {
	err = d.object(v, playerFields, 2, func(field string, v *value) (err *domain.Error) {
		switch field {
		case "id":
			p.ID, err = d.text(v)
		case "name":
			p.Name, err = d.text(v)
		case "mmr":
			if !d.blank(v) {
				p.MMR = new(float64)
				*p.MMR, err = d.number(v)
			}
		case "latency_ms":
			p.LatencyMS, err = d.number(v)
		case "primary_role":
			p.PrimaryRole, err = d.word(v)
		case "secondary_role":
			p.SecondaryRole, err = d.word(v)
		case "data":
			p.Data = data(v)
		}
		return err
	})
	return p, err
}
