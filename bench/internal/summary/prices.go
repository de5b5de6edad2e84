package summary

import "github.com/muster/muster/bench/internal/report"

// PricesNote says how to read [Prices].
const PricesNote = "A rule's cost is the figure with it, less the figure for the same players without it and with " +
	"all other rules kept. Unmatched counts the stalled too. Costs need not add up, and one near 0 may fall either " +
	"side of it by chance."

// Prices has a row for each rule that keeps players apart, in each run.
func Prices(runs ...Run) *report.Table {
	table := report.NewTable("constraints", "What each rule costs",
		"rule rules wait_mean_s wait_mean_without_s cost_wait_mean_s cost_wait_p90_s cost_wait_p99_s cost_unmatched_pct")
	for _, run := range runs {
		for _, p := range run.Prices {
			row := []report.Cell{report.Text(p.Rule), report.Text(run.Name)}
			a, b := p.With, p.Without
			for _, figure := range []float64{
				a.WaitMeanS, b.WaitMeanS, a.WaitMeanS - b.WaitMeanS, a.WaitP90S - b.WaitP90S, a.WaitP99S - b.WaitP99S,
				a.UnmatchedPct + a.StalledPct - b.UnmatchedPct - b.StalledPct,
			} {
				row = append(row, report.Number(figure, 1))
			}
			table.Add(row...)
		}
	}
	return table
}
