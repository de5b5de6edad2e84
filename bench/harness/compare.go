package harness

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/summary"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
)

// Compare replays the text of a trace under two sets of rules, and sets their figures side by side. It takes
// one queue at a time, or together those that a ticket links.
// A ticket that the first refuses is skipped, and one that the second refuses counts as unmatched there.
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
	groups := sim.Linked(checked.file.Items)
	for _, group := range groups {
		queue := strings.Join(group, "+")
		ours := contest{first, checked.ticketsFor(group[0])}
		theirs, refusal, err := second.takeOver(group, checked.file, written.Items)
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
			if n := run.Deferred(); n > 0 {
				warnings = append(warnings, fmt.Sprintf(
					"under %s, %d tickets of %s came while a player was still waiting, and were queued after that",
					run.Name, n, queue))
			}
			if len(groups) > 1 {
				run.Name = queue + ", " + run.Name
			}
			runs = append(runs, run)
		}
	}
	return resultOf("muster match", summary.Section(first.Name+" against "+second.Name, runs)), warnings, nil
}

// A contest is the tickets of some linked queues, under one candidate's rules.
type contest struct {
	Candidate
	tickets []domain.Arrival
}

func runContest(ctx context.Context, c contest, _ uint64) (summary.Run, error) {
	record, err := sim.Replay(ctx, c.Rules, c.tickets)
	if err != nil {
		return summary.Run{}, err
	}
	baseline, err := record.WithoutSeveral(ctx)
	return summary.Run{Name: c.Name, Record: record, Baseline: baseline}, err
}

// takeOver gives some queues' tickets, as they were written, to the candidate's queues of those names,
// or to its only one.
func (c Candidate) takeOver(
	group []string, checked trace.File[domain.Arrival], written []domain.Arrival,
) (_ contest, refusal string, _ error) {
	theirs := contest{Candidate: c}
	names := map[string]string{}
	for _, queue := range group {
		wanted := queue
		if len(c.Rules.Queues) == 1 {
			wanted = ""
		}
		name, _, err := c.Rules.Queue(wanted)
		if err != nil {
			return theirs, "", fmt.Errorf("%s: %w", c.Name, err)
		}
		names[queue] = name
	}
	refused := 0
	for i, a := range written {
		if !isIn(group, &checked.Items[i]) {
			continue
		}
		a.Queue, a.Queues = renamed(&checked.Items[i], names)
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
			c.Name, refused, strings.Join(group, "+"), refusal)
	}
	return theirs, refusal, nil
}

// renamed returns a ticket's queue or queues under other names, of which several may be the same.
func renamed(a *domain.Arrival, names map[string]string) (queue string, queues []string) {
	for _, name := range a.Queues {
		if !slices.Contains(queues, names[name]) {
			queues = append(queues, names[name])
		}
	}
	return names[a.Queue], queues
}
