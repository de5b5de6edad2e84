package summary

import (
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
)

const backfillNote = "Empty seat-time is the share of running games' seats that had nobody in them, whether from " +
	"a leaver or a short start. With backfill, a server offers a leaver's seat at once and until its game ends."

// backfill has no rows unless some seat could be empty.
func backfill(runs []Run) *report.Table {
	table := report.NewTable("backfill", "Empty seats, with and without backfill",
		"rules backfill empty_seat_time_pct leavers joiners joiner_wait_mean_s wait_mean_s")
	add := func(name string, offered bool, r *sim.Record) {
		joiners := sim.ServiceOf(sim.Where(r.Measured(), func(v sim.Visit) bool { return v.Joined }))
		emptyPct := 100 * r.SeatTime.EmptyS / r.SeatTime.AllS
		everyone := sim.ServiceOf(r.Measured())
		table.Add(report.Text(name), report.Bool(offered), report.Number(emptyPct, 2), report.Count(r.SeatTime.Leavers),
			report.Count(joiners.Players), report.Number(joiners.WaitMeanS, 1), report.Number(everyone.WaitMeanS, 1))
	}
	for _, run := range runs {
		if run.Unfilled != nil {
			add(run.Name, true, run.Record)
			add(run.Name, false, run.Unfilled)
		} else if run.Scenario.LeaversPct > 0 {
			add(run.Name, false, run.Record)
		}
	}
	return table
}
