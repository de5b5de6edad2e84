package summary

import (
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
)

func teamSummary(runs []Run) *report.Table {
	table := report.NewTable("team_means", "Teams, on average",
		"rules teams took_s longest_wait_s mmr_spread mmr_deviation")
	for _, run := range runs {
		mean := func(measure func(sim.Team) float64) report.Cell {
			return report.Number(report.MeanOf(run.Line.Teams, 1, measure).Value, 1)
		}
		table.Add(report.Text(run.Name), report.Count(len(run.Line.Teams)),
			mean(func(t sim.Team) float64 { return t.TookS }), mean(func(t sim.Team) float64 { return t.LongestWaitS }),
			mean(func(t sim.Team) float64 { return t.Spread }), mean(func(t sim.Team) float64 { return t.Deviation }))
	}
	return table
}

func teams(runs []Run) *report.Table {
	table := report.NewTable("teams", "every team, with the time it took",
		"rules match second took_s longest_wait_s mmr_spread mmr_deviation mmr win_chance")
	for _, run := range runs {
		for _, t := range run.Line.Teams {
			table.Add(report.Text(run.Name), report.Text(t.Match), seconds(t.At),
				report.Number(t.TookS, 1), report.Number(t.LongestWaitS, 1),
				report.Number(t.Spread, 1), report.Number(t.Deviation, 1), report.Number(t.MMR, 1), report.Number(t.WinChance, 3))
		}
	}
	return table
}

func members(runs []Run) *report.Table {
	table := report.NewTable("members", "every team's players, with their place in the queue",
		"rules match player place role mmr wait_s")
	for _, run := range runs {
		for _, t := range run.Line.Teams {
			for i, seat := range t.Players {
				table.Add(report.Text(run.Name), report.Text(t.Match), report.Text(seat.ID), report.Count(t.Places[i]),
					report.Text(seat.Role), report.Number(seat.MMR, 1), report.Number(seat.WaitS, 1))
			}
		}
	}
	return table
}

func sightings(runs []Run) *report.Table {
	table := report.NewTable("queue",
		"every waiting ticket at each second, with its estimate and whether it is in the provisional team",
		"rules second region ticket place primary_role mmr wait_s p50_s p90_s provisional")
	for _, run := range runs {
		for _, s := range run.Line.Sightings {
			p50, p90 := report.Missing(), report.Missing()
			if s.Estimate != nil {
				p50, p90 = report.Number(s.Estimate.P50S, 1), report.Number(s.Estimate.P90S, 1)
			}
			table.Add(report.Text(run.Name), seconds(s.At), report.Text(s.Region), report.Text(s.Ticket),
				report.Count(s.Place), report.Text(s.PrimaryRole),
				report.Number(s.MMR, 1), report.Number(s.WaitS, 1), p50, p90, report.Bool(s.Provisional))
		}
	}
	return table
}
