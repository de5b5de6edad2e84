package trace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

// mostWarnings is how many of one kind are spelled out.
const mostWarnings = 10

// A Stream reads a trace a page at a time, in the file's order, and checks it against some rules.
// It skips a ticket that they refuse, unless that is malformed.
type Stream struct {
	reader[domain.Arrival]
	rules   domain.Rules
	regions map[place]*turnout
}

type place struct{ queue, region string }

// A turnout is the players of one place, from its first line on.
type turnout struct {
	place
	line, players int
}

// NewStream reads nothing yet.
func NewStream(r io.Reader, rules domain.Rules) *Stream {
	onlyQueue, _, _ := rules.Queue("") // empty if there are several
	parse := func(d *decode.Decoder, rec Record) (domain.Arrival, error) {
		a, err := parseArrival(d, rec)
		if err != nil {
			return a, err
		}
		if a.Queues == nil {
			a.Queue = cmp.Or(a.Queue, onlyQueue)
		}
		request, err := rules.Normalise(a.TicketRequest)
		if err != nil {
			return a, refuse(a.TicketRequest, err)
		}
		a.TicketRequest = request
		return a, nil
	}
	arrivals := reader[domain.Arrival]{scanner: newScanner(r, domain.MaxRequestBytes), parse: parse}
	return &Stream{arrivals, rules, map[place]*turnout{}}
}

// refuse returns the error for a request that the rules do not take.
func refuse(request domain.TicketRequest, refusal error) error {
	if err := request.Malformed(); err != nil {
		return err
	}
	return skip{fmt.Errorf("skipped ticket %q: %w", request.ID, refusal)}
}

func parseArrival(d *decode.Decoder, rec Record) (domain.Arrival, error) {
	a, err := d.Arrival(rec.Text)
	if a.ID == "" {
		a.ID = "line-" + strconv.Itoa(rec.number)
	}
	return a, err
}

// Next returns some more tickets, in a slice that holds until the next call, or io.EOF.
// An error names the first bad line and its field.
func (s *Stream) Next() (File[domain.Arrival], error) {
	p, err := s.next()
	if errors.Is(err, io.EOF) && len(s.regions) == 0 && s.skipped > 0 {
		return p, domain.ErrInvalid.Errorf("%s; the rules refuse every ticket of the trace", s.skips[0])
	}
	for i := 0; i < len(p.Items) && err == nil; i++ {
		a := &p.Items[i]
		if a.Queues == nil {
			s.count(place{a.Queue, a.Region}, p.Lines[i], len(a.Players))
		}
		for _, queue := range a.Queues {
			region, _ := s.rules.Queues[queue].Region(a.Region) // it has taken the ticket
			s.count(place{queue, region}, p.Lines[i], len(a.Players))
		}
	}
	return p, err
}

func (s *Stream) count(at place, line, players int) {
	t := s.regions[at]
	if t == nil {
		t = &turnout{place: at, line: line}
		s.regions[at] = t
	}
	t.players += players
}

// Warnings are about unknown fields, skipped tickets, and each region that has too few players for
// one match beside one that has enough, since its name is probably a slip.
func (s *Stream) Warnings() []string {
	var strays []*turnout
	for _, t := range s.regions {
		if q := s.rules.Queues[t.queue]; t.players < q.FewestPlayers() {
			strays = append(strays, t)
		}
	}
	slices.SortFunc(strays, func(a, b *turnout) int {
		return cmp.Or(a.line-b.line, cmp.Compare(a.region, b.region), cmp.Compare(a.queue, b.queue))
	})
	warnings := s.warnings()
	for i := 0; i < min(len(strays), mostWarnings) && len(strays) < len(s.regions); i++ {
		t := strays[i]
		warnings = append(warnings, fmt.Sprintf("line %d: region %q has too few players in %s for one match (%d)",
			t.line, t.region, t.queue, t.players))
	}
	return warnings
}

// Tickets reads a whole [Stream], and puts it in order of time and then of line.
func Tickets(r io.Reader, rules domain.Rules) (File[domain.Arrival], error) {
	s := NewStream(r, rules)
	file, err := gather(s.Next, s.Warnings)
	return inOrder(file), err
}

// Unchecked is [Tickets] as they were written, for rules that may refuse some.
func Unchecked(r io.Reader) (File[domain.Arrival], error) {
	file, err := Read(r, domain.MaxRequestBytes, parseArrival)
	return inOrder(file), err
}

func inOrder(file File[domain.Arrival]) File[domain.Arrival] {
	if slices.IsSortedFunc(file.Items, func(a, b domain.Arrival) int { return a.QueuedAt.Compare(b.QueuedAt) }) {
		return file
	}
	order := make([]int, len(file.Items))
	for i := range order {
		order[i] = i
	}
	byTime := func(a, b int) int { return cmp.Or(file.Items[a].QueuedAt.Compare(file.Items[b].QueuedAt), a-b) }
	slices.SortFunc(order, byTime)
	sorted := file
	sorted.Items, sorted.Lines = make([]domain.Arrival, len(order)), make([]int, len(order))
	for to, from := range order {
		sorted.Items[to], sorted.Lines[to] = file.Items[from], file.Lines[from]
	}
	return sorted
}
