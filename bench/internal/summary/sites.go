package summary

import (
	"slices"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
)

// byBestSite follows the same players through every run, so that it shows where those of a closed site went.
func byBestSite(runs []Run) *report.Table {
	best := map[string]string{}
	for _, run := range slices.Backward(runs) {
		for _, v := range run.Visits {
			if v.BestSite != "" {
				best[v.Player] = v.BestSite
			}
		}
	}
	table := report.NewTable("by_best_site", "By the players' best site, under the first rules",
		"best_site rules"+serviceColumns)
	return breakdown(table, runs, func(v sim.Visit) string { return best[v.Player] }, named)
}

func sites(runs []Run) *report.Table {
	table := report.NewTable("sites", "By the site played on",
		"site rules players players_pct ping_ms ping_p90_ms extra_ping_ms")
	for site, byRun := range grouped(runs, func(v sim.Visit) string { return v.Site }) {
		for i := 0; i < len(runs) && site != ""; i++ {
			var pings []float64
			for _, v := range byRun[i] {
				pings = append(pings, v.PingMS)
			}
			slices.Sort(pings)
			s := sim.ServiceOf(byRun[i])
			sharePct := 100 * float64(s.Players) / float64(len(runs[i].Measured()))
			table.Add(report.Text(site), report.Text(runs[i].Name), report.Count(s.Players), report.Number(sharePct, 1),
				report.Number(s.PingMS, 1), report.Number(report.Quantile(0.9, pings), 1), report.Number(s.ExtraPingMS, 1))
		}
	}
	return table
}
