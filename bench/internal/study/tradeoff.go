package study

import (
	"context"
	"math"
	"time"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

const (
	byWeight   = "classic by wait weight"
	byWindows  = "classic by windows"
	byPatience = "credit by patience"
	byGaps     = "credit with dear gaps"
)

var patiences = []float64{1, 2, 4, 6, 9, 12, 18, 27, 40}

func tradeoffSettings() (settings []setting) {
	loop := shortLoop()
	for _, weight := range []float64{0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1} {
		settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
			q.Search = domain.SearchClassic
			ticket, group := &q.Classic.Ticket, &q.Classic.Group
			rest := 1 - weight
			ticket.Wait, ticket.MMR, ticket.Latency = weight, rest*7/8, rest/8
			group.Wait, group.MMR, group.Latency = weight, rest*7/8, rest/8
		}, report.Label(byWeight), report.Number(weight, 2)))
	}
	for _, scale := range []float64{8, 4, 2, 1.4, 1, 0.7, 0.5, 0.35, 0.25} {
		settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
			q.Search = domain.SearchClassic
			for _, w := range []*domain.Window{&q.MMRWindow, &q.LatencyWindow} {
				w.Start, w.PerSecond = w.Start*scale, w.PerSecond*scale
			}
		}, report.Label(byWindows), report.Number(scale, 2)))
	}
	for _, seconds := range patiences {
		settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
			q.Patience = time.Duration(seconds) * time.Second
		}, report.Label(byPatience), report.Number(seconds, 2)))
	}
	for _, seconds := range patiences {
		settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
			// These set a millisecond against a point of MMR as the published measure does.
			q.Patience = time.Duration(seconds) * time.Second
			q.Credit.GapUnit = 3
			q.Credit.LatencyGap = 13
		}, report.Label(byGaps), report.Number(seconds, 2)))
	}
	return settings
}

func tradeoff(ctx context.Context, p Plan) (report.Section, error) {
	settings := tradeoffSettings()
	results, err := repeat(ctx, p, "tradeoff", settings, (*sim.Record).Measures)
	table := report.NewTable("tradeoff", "Each sweep, from its hastiest setting to its most patient",
		"sweep setting wait_mean_s unfairness team_gap mmr_spread off_role_pct even_parties_pct")
	for i, runs := range results {
		table.Add(settings[i].row(
			report.MeanOf(runs, 1, meanWait), report.MeanOf(runs, 4, unfairness), report.MeanOf(runs, 1, teamGap),
			report.MeanOf(runs, 0, func(m sim.Measures) float64 { return m.MMRSpread }),
			report.MeanOf(runs, 1, offRole), report.MeanOf(runs, 1, evenParties))...)
	}
	chart := func(column, title, axis string) report.Chart {
		return report.Chart{
			Name:   "tradeoff_" + column,
			Title:  title,
			X:      "mean wait (s)",
			Y:      axis,
			Series: table.SeriesBy("sweep", "wait_mean_s", column),
		}
	}
	return report.Section{
		Heading: "Wait against fairness",
		Tables:  []*report.Table{table, duel(table)},
		Figures: []report.Figure{
			chart("unfairness", "Wait against the published measure of unfairness", "unfairness"),
			chart("team_gap", "Wait against the gap between teams", "gap in mean MMR"),
			chart("off_role_pct", "Wait against players off their role", "off their first pick (%)"),
		},
		Notes: []string{
			"The closed loop of 1,000 players, for 5 minutes with the first left out. A setting is the weight of waiting " +
				"in classic's ticket and group scores, a factor on both windows, or patience in seconds. Unfairness is 0.7 × " +
				"the gap in team MMR / 280 + 0.1 × the gap in team latency / 12.",
			"Published: over nine settings, one of wait and unfairness falls as the other rises. The write-up gives " +
				"neither its settings nor its MMR window. Weights only choose within a pool, and classic starts a match as " +
				"soon as a pool is full, so it is swept by its windows too.",
			"Dear gaps is credit with gap_unit 3 and latency_gap 13, which weighs the two gaps as the published measure does. " +
				"It is credit's entry for unfairness, and the default prices are for the other three.",
		},
	}, err
}

// duel names the better search at each wait that classic's windows give. Credit's figure is read off a sweep in a
// straight line: the one that is priced for it for unfairness, and the default prices for the rest.
func duel(table *report.Table) *report.Table {
	measures := []string{"unfairness", "team_gap", "mmr_spread", "off_role_pct"}
	winners := report.NewTable("tradeoff_winners",
		"Which search does better at the same mean wait; a dash is a wait outside credit's sweep",
		"windows wait_mean_s unfairness_winner team_gap_winner mmr_spread_winner off_role_winner")
	classic := table.Where("sweep", byWindows)
	for i, wait := range classic.Column("wait_mean_s") {
		row := []report.Cell{classic.Column("setting")[i], wait}
		for _, measure := range measures {
			credit := table.Where("sweep", byPatience)
			if measure == "unfairness" {
				credit = table.Where("sweep", byGaps)
			}
			own, rival := classic.Column(measure)[i], readOff(credit.Series("", "wait_mean_s", measure), wait.Value)
			switch {
			case math.IsNaN(rival):
				row = append(row, report.Missing())
			case math.Abs(own.Value-rival) <= own.Margin:
				row = append(row, report.Text("level"))
			case own.Value < rival:
				row = append(row, report.Text("classic"))
			default:
				row = append(row, report.Text("credit"))
			}
		}
		winners.Add(row...)
	}
	return winners
}

// readOff returns a series' value where it first passes x, or NaN if it never does.
func readOff(s report.Series, x float64) float64 {
	for i := 1; i < len(s.X); i++ {
		if from, to := s.X[i-1].Value, s.X[i].Value; from <= x && x <= to && from < to {
			return s.Y[i-1].Value + (s.Y[i].Value-s.Y[i-1].Value)*(x-from)/(to-from)
		}
	}
	return math.NaN()
}
