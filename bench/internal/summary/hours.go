package summary

import (
	"cmp"
	"slices"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
)

// WorstHourNote says how the worst hour is chosen.
const WorstHourNote = "The worst hour has the longest p90 wait, of those with 100 tickets or more in one region or " +
	"in all (*). If there is none, any hour counts. A ticket belongs to the hour in which it was queued."

// PartCells returns a part's hour, region and tickets. A part of all regions has "*" for its region.
func PartCells(p sim.Part) []report.Cell {
	return []report.Cell{report.Text(p.Hour), report.Text(cmp.Or(p.Region, "*")), report.Count(p.Tickets)}
}

// hours returns each run's worst hour, and all its hours.
func hours(runs []Run) (worst, all *report.Table) {
	worst = report.NewTable("worst_hour", "The worst hour", "rules hour region tickets"+serviceColumns)
	all = report.NewTable("by_hour", "players by the hour in which they queued",
		"rules hour region tickets"+serviceColumns)
	for _, run := range runs {
		row := func(p sim.Part) []report.Cell {
			return slices.Concat(named(run.Name), PartCells(p), serviceCells(p.Service))
		}
		parts := run.Parts()
		if hour, found := sim.WorstHour(parts); found {
			worst.Add(row(hour)...)
		}
		for _, p := range parts {
			if p.Hour != "" {
				all.Add(row(p)...)
			}
		}
	}
	return worst, all
}
