package decode

import (
	"reflect"
	"time"

	"github.com/muster/muster/domain"
	"github.com/valyala/fastjson"
)

var (
	requestForm = formOf(reflect.TypeFor[domain.TicketRequest]())
	arrivalForm = formOf(reflect.TypeFor[domain.Arrival]())
)

// Ticket reads the body of a request for a ticket. What the queue's rules decide,
// such as whether it needs a region, is left to [domain.Rules.Normalise].
func (d *Decoder) Ticket(text []byte) (domain.TicketRequest, error) {
	var usual domain.Arrival
	if d.usual(text, &usual, false) {
		return usual.TicketRequest, nil
	}
	d.arrival = domain.Arrival{}
	err := d.read(text, requestForm, reflect.ValueOf(&d.arrival.TicketRequest).Elem())
	return d.arrival.TicketRequest, asError(err)
}

// Arrival reads a line of a trace.
func (d *Decoder) Arrival(text []byte) (domain.Arrival, error) {
	var usual domain.Arrival
	if d.usual(text, &usual, true) {
		return usual, nil
	}
	a := &d.arrival
	*a = domain.Arrival{}
	err := d.read(text, arrivalForm, reflect.ValueOf(a).Elem())
	if err == nil && !a.CancelAt.IsZero() && a.CancelAt.Before(a.QueuedAt) {
		err = invalid("%s is before queued_at", a.CancelAt.Format(time.RFC3339Nano)).In("cancel_at")
	}
	return *a, asError(err)
}

// playerReader tells a latency that was left out from one of 0.
func playerReader(readFields reader) reader {
	return func(d *Decoder, v *value, into reflect.Value) *domain.Error {
		p := pointer[domain.Player](into)
		p.LatencyMS = domain.NoLatency
		err := readFields(d, v, into)
		if p.Pings != nil && p.LatencyMS == domain.NoLatency {
			p.LatencyMS = 0
		}
		return err
	}
}

func tagReader(readList reader) reader {
	return func(d *Decoder, v *value, into reflect.Value) (err *domain.Error) {
		switch tag := pointer[domain.Tag](into); v.Type() {
		case fastjson.TypeNumber:
			tag.Number = new(float64)
			*tag.Number, err = d.number(v)
		case fastjson.TypeString:
			tag.Values = []string{d.intern(v.GetStringBytes())}
		case fastjson.TypeArray:
			tag.List = true
			err = readList(d, v, reflect.ValueOf(&tag.Values).Elem())
		default:
			err = invalid("needs a string, a list of strings or a number, not %s", kind(v))
		}
		return err
	}
}
