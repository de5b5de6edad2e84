package summary

import (
	"slices"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
)

const queuesNote = "A ticket's first choice is the first of its queues, wherever it was matched. The baseline is " +
	"a second run of the same players, in which each ticket searches only its first choice."

// byQueue has each queue's players by first choice: all of them, and then by how many queues they ticked.
func byQueue(runs []Run) *report.Table {
	table := report.NewTable("by_queue", "By first choice of queue, beside a baseline in which nobody ticks several",
		"queue ticked rules players wait_p50_s wait_p90_s unmatched_pct first_choice_pct "+
			"baseline_wait_p50_s baseline_wait_p90_s baseline_unmatched_pct")
	for _, queue := range queuesOf(runs) {
		for _, ticked := range tickedKinds(runs) {
			belongs := func(v sim.Visit) bool {
				return v.Queues[0] == queue && (ticked == "any" || (ticked == "several") == (len(v.Queues) > 1))
			}
			for _, run := range runs {
				visits := sim.Where(run.Measured(), belongs)
				if len(visits) == 0 {
					continue
				}
				atHome := sim.Pct(sim.Where(visits, sim.Visit.Matched), func(v sim.Visit) bool { return v.Played == queue })
				table.Add(slices.Concat(
					named(queue), named(ticked), named(run.Name), []report.Cell{report.Count(len(visits))},
					waitCells(visits), []report.Cell{report.Number(atHome, 1)},
					waitCells(sim.Where(run.baseline().Measured(), belongs)),
				)...)
			}
		}
	}
	return table
}

func tickedKinds(runs []Run) []string {
	if slices.ContainsFunc(runs, func(run Run) bool { return run.Baseline != nil }) {
		return []string{"any", "one", "several"}
	}
	return []string{"any"}
}

func waitCells(visits []sim.Visit) []report.Cell {
	s := sim.ServiceOf(visits)
	return []report.Cell{report.Number(s.WaitP50S, 1), report.Number(s.WaitP90S, 1), report.Number(s.UnmatchedPct, 1)}
}

func queueMatches(runs []Run) *report.Table {
	table := report.NewTable("queue_matches", "Matches by queue, beside the same baseline",
		"queue rules matches team_gap mmr_spread baseline_matches baseline_team_gap baseline_mmr_spread")
	cells := func(m sim.Measures) []report.Cell {
		return []report.Cell{report.Count(m.Matches), report.Number(m.TeamGap, 1), report.Number(m.MMRSpread, 0)}
	}
	for _, queue := range queuesOf(runs) {
		for _, run := range runs {
			if slices.Contains(run.Scenario.QueueNames(), queue) {
				own, baseline := run.Of(queue).Measures(), run.baseline().Of(queue).Measures()
				table.Add(slices.Concat(named(queue), named(run.Name), cells(own), cells(baseline))...)
			}
		}
	}
	return table
}

// baseline is the run itself if nobody ticked several.
func (r Run) baseline() *sim.Record {
	if r.Baseline == nil {
		return r.Record
	}
	return r.Baseline
}

func playsSeveral(r Run) bool { return len(r.Scenario.Queues) > 1 }

func queuesOf(runs []Run) (names []string) {
	for _, run := range runs {
		names = append(names, run.Scenario.QueueNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
