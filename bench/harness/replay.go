package harness

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

// A Trace is tickets in time order that fit some rules. docs/files.md describes its file.
type Trace struct {
	file  trace.File[domain.Arrival]
	rules domain.Rules
}

// ReadTrace reads a trace and checks it against the rules. An error names the first bad line and its field.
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

func (t *Trace) ticketsFor(queue string) []domain.Arrival {
	return slices.DeleteFunc(slices.Clone(t.file.Items), func(a domain.Arrival) bool { return a.Queue != queue })
}

// ReplayOptions are for [Trace.Replay]. Each may be left out.
type ReplayOptions struct {
	// Workers is the most matchers a region has.
	Workers int
	// Matched hears that so many more players have a match.
	Matched func(players int)
	// Skipped hears why a ticket was refused for its moment.
	Skipped func(warning string)
}

// Replay runs the trace under the rules that it was read by, writes one match
// a line, and returns a summary for a person.
func (t *Trace) Replay(ctx context.Context, o ReplayOptions, matches io.Writer) (summary string, err error) {
	sum, err := replay.Print(ctx, t.rules, o.Workers, t.file.Items, matches, func(r actors.Report) {
		for i := 0; i < len(r.Refused) && o.Skipped != nil; i++ {
			o.Skipped(t.skipped(r.Refused[i]))
		}
		for i := 0; i < len(r.Matches) && o.Matched != nil; i++ {
			o.Matched(len(r.Matches[i].Teams) * len(r.Matches[i].Teams[0].Players))
		}
	})
	return sum.String(), err
}

func (t *Trace) skipped(r actors.Refusal) string {
	why := "it repeats an earlier line"
	if r.Err != nil {
		why = r.Err.Error()
	}
	return fmt.Sprintf("line %d: skipped ticket %q: %s", t.file.Lines[r.Arrival], t.file.Items[r.Arrival].ID, why)
}
