package study

import (
	"context"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

func duoSettings() (settings []setting) {
	loop := shortLoop().With(func(_ *scenario.Scenario, q *domain.Queue) {
		q.Roles, q.TeamSize, q.Classic.Ticket = nil, 5, domain.TicketWeights{MMR: 0.7, Latency: 0.1, Wait: 0.2}
	})
	classic := func(name string, forced bool, weight float64, published report.Cell) {
		settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
			q.Search, q.Classic.ForceSecondDuo, q.Classic.Group.Duos = domain.SearchClassic, forced, weight
		}, report.Text(name), report.Number(weight, 2), published))
	}
	const forced = "classic, second duo forced"
	classic("classic, plain", false, 0, report.Count(55))
	classic(forced, true, 0, report.Count(72))
	for _, weight := range []float64{0.01, 0.02, 0.05, 0.2} {
		classic(forced, true, weight, report.Missing())
	}
	classic(forced, true, 0.8, report.Count(99))
	for _, price := range []float64{0, 2, 5, 10, 25} {
		settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
			q.Credit.UnevenParties = price
		}, report.Text("credit"), report.Number(price, 2), report.Missing()))
	}
	return settings
}

func duos(ctx context.Context, p Plan) (report.Section, error) {
	settings := duoSettings()
	results, err := repeat(ctx, p, "duos", settings, (*sim.Record).Measures)
	table := report.NewTable("duos", "Matches whose teams have as many duos each", "search weight published_pct even_parties_pct team_gap wait_mean_s")
	for i, runs := range results {
		table.Add(settings[i].row(report.MeanOf(runs, 1, evenParties), report.MeanOf(runs, 1, teamGap), report.MeanOf(runs, 1, meanWait))...)
	}
	return report.Section{
		Heading: "Duos",
		Tables:  []*report.Table{table},
		Figures: []report.Figure{report.Chart{
			Name: "duos", Title: "What even duos cost, as their weight rises", X: "matches with even duos (%)", Y: "gap in mean MMR",
			Series: table.SeriesBy("search", "even_parties_pct", "team_gap"),
		}},
		Notes: []string{
			"The closed loop with no roles, for 5 minutes with the first left out. The weight is classic.group.duos, or credit.uneven_parties.",
			"Published: 55% plain, 72% with the second duo forced, and up to 99% as the weight grows, at some cost in MMR gap. " +
				"A weight can only choose among the tickets in reach, so how far classic rises depends on its MMR window, which the write-up does not state.",
		},
	}, err
}
