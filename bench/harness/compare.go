package harness

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/summary"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
)

// Compare replays the text of a trace under two sets of rules, a queue at a time, and sets their figures
// side by side. A ticket that the first refuses is skipped, and one that the second refuses counts as unmatched there.
// One that comes while a player of it is still waiting is queued when that wait ends.
func Compare(
	ctx context.Context, o Options, tickets []byte, first, second Candidate,
) (_ *Result, warnings []string, _ error) {
	checked, err := ReadTrace(bytes.NewReader(tickets), first.Rules)
	if err != nil {
		return nil, nil, err
	} else if len(checked.file.Items) == 0 {
		return nil, nil, domain.ErrInvalid.Errorf("the trace has no tickets")
	} else if err := second.Rules.Check(); err != nil {
		return nil, nil, err
	}
	written, err := trace.Unchecked(bytes.NewReader(tickets))
	if err != nil {
		return nil, nil, err
	}
	written.Items = slices.DeleteFunc(written.Items, func(a domain.Arrival) bool {
		_, err := first.Rules.Normalise(a.TicketRequest)
		return err != nil
	})
	warnings = checked.Warnings()
	var runs []summary.Run
	for _, queue := range first.Rules.Names() {
		ours := contest{first, checked.ticketsFor(queue)}
		if len(ours.tickets) == 0 {
			continue
		}
		theirs, refusal, err := second.takeOver(queue, checked.file, written.Items)
		if err != nil {
			return nil, warnings, err
		} else if refusal != "" {
			warnings = append(warnings, refusal)
		}
		pair, err := trial.Grid(ctx, queue, o.Progress, []contest{ours, theirs}, 0, 1, runContest)
		if err != nil {
			return nil, warnings, err
		}
		for _, run := range slices.Concat(pair...) {
			runs = append(runs, run)
			if n := run.Deferred(); n > 0 {
				warnings = append(warnings, fmt.Sprintf(
					"under %s, %d tickets of %s came while a player was still waiting, and were queued after that",
					run.Name, n, queue))
			}
		}
	}
	for i := 0; i < len(runs) && len(runs) > 2; i++ {
		runs[i].Name = runs[i&^1].Scenario.Queue + ", " + runs[i].Name
	}
	return resultOf("muster match", summary.Section(first.Name+" against "+second.Name, runs)), warnings, nil
}

// A contest is one queue's tickets under one candidate's rules.
type contest struct {
	Candidate
	tickets []domain.Arrival
}

func runContest(ctx context.Context, c contest, _ uint64) (summary.Run, error) {
	record, err := sim.Replay(ctx, c.Rules, c.tickets)
	return summary.Run{Name: c.Name, Record: record}, err
}

// takeOver gives a queue's tickets, as they were written, to the candidate's queue of that name, or to its only one.
func (c Candidate) takeOver(
	queue string, checked trace.File[domain.Arrival], written []domain.Arrival,
) (_ contest, refusal string, _ error) {
	theirs := contest{Candidate: c}
	name := queue
	if len(c.Rules.Queues) == 1 {
		name = ""
	}
	name, _, err := c.Rules.Queue(name)
	if err != nil {
		return theirs, "", fmt.Errorf("%s: %w", c.Name, err)
	}
	refused := 0
	for i, a := range written {
		if checked.Items[i].Queue != queue {
			continue
		}
		a.Queue = name
		if request, err := c.Rules.Normalise(a.TicketRequest); err == nil {
			a.TicketRequest = request
		} else {
			if refused == 0 {
				refusal = fmt.Sprintf("line %d: %v", checked.Lines[i], err)
			}
			refused++
		}
		theirs.tickets = append(theirs.tickets, a)
	}
	if refused > 0 {
		refusal = fmt.Sprintf("%s refuses %d tickets of %s, which count as unmatched; the first is on %s",
			c.Name, refused, queue, refusal)
	}
	return theirs, refusal, nil
}
