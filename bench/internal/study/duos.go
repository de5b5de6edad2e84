package study

import (
	"context"
	"time"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

func duoSettings() (settings []setting) {
	loop := shortLoop().With(func(_ *scenario.Scenario, q *domain.Queue) {
		q.Roles = nil
		q.TeamSize = 5
		q.Classic.Ticket = domain.TicketWeights{MMR: 0.7, Latency: 0.1, Wait: 0.2}
	})
	defaults := loop.Queue()
	unbounded := domain.Fixed(domain.MaxMMR)
	published := domain.Fixed(12)
	for _, reach := range []struct {
		name         string
		mmr, latency domain.Window
		tick         time.Duration
	}{
		{"classic, built-in windows", defaults.MMRWindow, defaults.LatencyWindow, defaults.Tick},
		{"classic, 12 ms window", unbounded, published, defaults.Tick},
		{"classic, 12 ms window, 10 s tick", unbounded, published, 10 * time.Second},
		{"classic, no windows, 10 s tick", unbounded, unbounded, 10 * time.Second},
	} {
		for _, step := range []struct {
			forced    bool
			weight    float64
			published report.Cell
		}{
			{false, 0, report.Count(55)},
			{true, 0, report.Count(72)},
			{true, 0.02, report.Missing()},
			{true, 0.05, report.Missing()},
			{true, 0.8, report.Count(99)},
		} {
			settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
				q.MMRWindow = reach.mmr
				q.LatencyWindow = reach.latency
				q.Tick = reach.tick
				q.Search = domain.SearchClassic
				q.Classic.ForceSecondDuo = step.forced
				q.Classic.Group.Duos = step.weight
			}, report.Label(reach.name), report.Bool(step.forced), report.Number(step.weight, 2), step.published))
		}
	}
	for _, price := range []float64{0, 2, 5, 10, 25} {
		settings = append(settings, vary(loop, func(_ *scenario.Scenario, q *domain.Queue) {
			q.Credit.UnevenParties = price
		}, report.Label("credit"), report.Missing(), report.Number(price, 2), report.Missing()))
	}
	return settings
}

func duos(ctx context.Context, p Plan) (report.Section, error) {
	settings := duoSettings()
	results, err := repeat(ctx, p, "duos", settings, (*sim.Record).Measures)
	table := report.NewTable("duos", "Matches whose teams have as many duos each",
		"variant forced_duo weight published_pct even_parties_pct team_gap wait_mean_s")
	for i, runs := range results {
		table.Add(settings[i].row(
			report.MeanOf(runs, 1, evenParties), report.MeanOf(runs, 1, teamGap), report.MeanOf(runs, 1, meanWait),
		)...)
	}
	return report.Section{
		Heading: "Duos",
		Tables:  []*report.Table{table},
		Figures: []report.Figure{report.Chart{
			Name:   "duos",
			Title:  "What even duos cost, as their weight rises",
			X:      "matches with even duos (%)",
			Y:      "gap in mean MMR",
			Series: table.SeriesBy("variant", "even_parties_pct", "team_gap"),
		}},
		Notes: []string{
			"The closed loop with no roles, for 5 minutes with the first left out. The weight is classic.group.duos, or " +
				"credit.uneven_parties.",
			"Published: 55% plain, 72% with the second duo forced, and up to 99% as the weight grows, at some cost in MMR " +
				"gap. The write-up states a latency window of 12 ms, but neither its MMR window nor how often it searches, so " +
				"classic runs under four readings.",
			"A weight can only choose when more than ten players are in reach, which takes wide windows or a slow tick. " +
				"A forced second duo joins the pool, but a group score with no duo weight has no reason to pick it.",
		},
	}, err
}
