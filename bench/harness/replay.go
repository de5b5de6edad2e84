package harness

import (
	"context"
	"io"
	"slices"

	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

// A Trace is tickets in time order that fit some rules. docs/files.md describes its file.
type Trace struct {
	file  trace.File[domain.Arrival]
	rules domain.Rules
}

// ReadTrace reads a trace and checks it against the rules. An error names the first bad line and its field.
// A ticket that these rules refuse, and others could take, is skipped with a warning, unless every ticket is.
func ReadTrace(r io.Reader, rules domain.Rules) (*Trace, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	file, err := trace.Tickets(r, rules)
	if err != nil {
		return nil, err
	}
	return &Trace{file, rules.Clone()}, nil
}

// Warnings are about what the reader passed over, or took for a slip.
func (t *Trace) Warnings() []string { return t.file.Warnings }

// Players counts the players of every ticket.
func (t *Trace) Players() (n int) {
	for i := range t.file.Items {
		n += len(t.file.Items[i].Players)
	}
	return n
}

// ticketsFor returns the tickets of a queue, and of those that must be played together with it.
func (t *Trace) ticketsFor(queue string) []domain.Arrival {
	for _, group := range sim.Linked(t.file.Items) {
		if slices.Contains(group, queue) {
			return slices.DeleteFunc(slices.Clone(t.file.Items), func(a domain.Arrival) bool { return !isIn(group, &a) })
		}
	}
	return nil
}

// isIn reports whether a ticket belongs to a group of linked queues.
func isIn(group []string, a *domain.Arrival) bool { return slices.Contains(group, a.QueueNames()[0]) }

// ReplayOptions are for [Replay] and [Trace.Replay]. Each may be left out.
type ReplayOptions struct {
	// Workers is the most matchers a region has.
	Workers int
	// Matched hears that so many more players have a match.
	Matched func(players int)
	// Skipped hears why a ticket was refused for its moment. From [Replay] it also hears the reader's warnings.
	Skipped func(warning string)
}

func (o ReplayOptions) printer(rules domain.Rules) replay.Printer {
	return replay.Printer{Rules: rules, Workers: o.Workers, Matched: o.Matched, Warn: o.Skipped}
}

// Replay runs the trace under the rules that it was read by, writes one match
// a line, and returns a summary for a person.
func (t *Trace) Replay(ctx context.Context, o ReplayOptions, matches io.Writer) (summary string, err error) {
	sum, err := o.printer(t.rules).Print(ctx, replay.Pages(t.file), matches)
	return sum.String(), err
}

// Replay is [ReadTrace] and [Trace.Replay] in one, and holds only the waiting tickets of a trace that
// is in time order. It writes nothing unless every line is good, so a long one takes a temporary file.
func Replay(
	ctx context.Context, o ReplayOptions, rules domain.Rules, tickets io.Reader, matches io.Writer,
) (summary string, err error) {
	if err := rules.Check(); err != nil {
		return "", err
	}
	sum, err := o.printer(rules).PrintFile(ctx, tickets, matches)
	return sum.String(), err
}
