package study

import (
	"context"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

// roleMeasures add to a run's measures who was sent to which role.
type roleMeasures struct {
	sim.Measures
	// Games on the second pick, for players who pick mid and then support, and for those who pick no support.
	midSupportPct, othersPct float64
	// Of a player's pairs of games in a row: both off their role, for all players and for mid then support.
	twicePct, midSupportTwicePct float64
	// againPct is the chance of a game off the role straight after one.
	againPct float64
}

func midThenSupport(v sim.Visit) bool { return v.PrimaryRole == "mid" && v.SecondaryRole == "sup" }

func neverPicksSupport(v sim.Visit) bool { return v.PrimaryRole != "sup" && v.SecondaryRole != "sup" }

func measureRoles(r *sim.Record) roleMeasures {
	games := sim.Where(r.Measured(), sim.Visit.Matched)
	onSecond := func(v sim.Visit) bool { return v.Fit == domain.FitSecondary }
	m := roleMeasures{
		Measures:      r.Measures(),
		midSupportPct: sim.Pct(sim.Where(games, midThenSupport), onSecond),
		othersPct:     sim.Pct(sim.Where(games, neverPicksSupport), onSecond),
	}
	m.twicePct, m.againPct = repeats(games)
	m.midSupportTwicePct, _ = repeats(sim.Where(games, midThenSupport))
	return m
}

// repeats looks at each pair of a player's games in a row. It returns how many were both off their role, of all
// pairs and of those that began so.
func repeats(games []sim.Visit) (ofAllPct, ofOffRolePct float64) {
	var pairs, began, both float64
	wasOff := map[string]bool{}
	for _, game := range games {
		off, played := wasOff[game.Player]
		if played {
			pairs++
		}
		if off {
			began++
		}
		wasOff[game.Player] = game.OffRole()
		if off && game.OffRole() {
			both++
		}
	}
	return 100 * both / pairs, 100 * both / began
}

func shared(measure func(sim.Measures) float64) func(roleMeasures) float64 {
	return func(m roleMeasures) float64 { return measure(m.Measures) }
}

func roleSettings() (settings []setting) {
	rarity := domain.DefaultQueue().Classic.Ticket.Rarity
	for n, rules := range []struct {
		name     string
		search   domain.Search
		rarity   float64
		autofill bool
	}{
		{"classic, plain", domain.SearchClassic, 0, false},
		{"classic, rarity", domain.SearchClassic, rarity, false},
		{"classic, rarity and autofill", domain.SearchClassic, rarity, true},
		{"credit, no autofill", domain.SearchCredit, 0, false},
		{"credit", domain.SearchCredit, 0, true},
	} {
		for i, support := range []float64{20, 8, 2} {
			published := report.Missing()
			if n == 0 {
				published = report.Count([]int{26, 31, 35}[i])
			}
			settings = append(settings, vary(shortLoop(), func(s *scenario.Scenario, q *domain.Queue) {
				s.Population.PrimaryRoles = population.SupportAt(support)
				q.Search = rules.search
				q.Classic.Ticket.Rarity = rules.rarity
				q.Autofill = rules.autofill
			}, report.Label(rules.name), report.Number(support, 0), published))
		}
	}
	return settings
}

func roles(ctx context.Context, p Plan) (report.Section, error) {
	settings := roleSettings()
	results, err := repeat(ctx, p, "roles", settings, measureRoles)
	if err != nil {
		return report.Section{}, err
	}
	table := report.NewTable("roles", "As fewer players pick support first",
		"variant support_pct published_pct secondary_pct autofill_pct wait_mean_s unfairness even_parties_pct")
	second := report.NewTable("roles_secondary", "Games on the second pick",
		"variant support_pct mid_then_support_pct no_support_pct")
	for i, runs := range results {
		table.Add(settings[i].row(
			report.MeanOf(runs, 1, func(m roleMeasures) float64 { return m.OffRolePct - m.AutofillPct }),
			report.MeanOf(runs, 1, func(m roleMeasures) float64 { return m.AutofillPct }),
			report.MeanOf(runs, 1, shared(meanWait)), report.MeanOf(runs, 3, shared(unfairness)),
			report.MeanOf(runs, 1, shared(evenParties)))...)
		second.Add(settings[i].cells[0], settings[i].cells[1],
			report.MeanOf(runs, 1, func(m roleMeasures) float64 { return m.midSupportPct }),
			report.MeanOf(runs, 1, func(m roleMeasures) float64 { return m.othersPct }))
	}
	protected, err := protection(ctx, p)
	published := table.Series("published", "support_pct", "published_pct")
	published.Dashed = true
	const axis = "players who pick support first (%)"
	return report.Section{
		Heading: "Roles",
		Tables:  []*report.Table{table, second, protected},
		Figures: []report.Figure{
			report.Chart{
				Name: "roles", Title: "Secondary roles as support gets scarce",
				X: axis, Y: "players on their second pick (%)",
				Series: append(table.SeriesBy("variant", "support_pct", "secondary_pct"), published),
			},
			report.Chart{
				Name: "roles_wait", Title: "Waits as support gets scarce", X: axis, Y: "mean wait (s)",
				Series: table.SeriesBy("variant", "support_pct", "wait_mean_s"),
			},
		},
		Notes: []string{
			"The closed loop, for 5 minutes with the first left out, and for 10 to measure protection. Second picks are even. " +
				"Plain is autofill off and no rarity bonus. Classic has no protection.",
			"Published: 26%, 31% and 35% on their secondary role, with wait and unfairness growing; mid-then-support " +
				"players sent to support far more often than others; and far fewer secondary roles with a rarity bonus and " +
				"autofill. The write-up states neither its rarity formula nor the weight of roles in its match score.",
			"Classic starts a match as soon as ten players in reach can be seated, on their second picks if need be, so it " +
				"does not wait for a support. The rarity bonus only orders a pool, so it can matter only when more are in " +
				"reach than the pool holds.",
		},
	}, err
}

func protection(ctx context.Context, p Plan) (*report.Table, error) {
	var settings []setting
	for _, times := range []float64{0, 0.5, 1, 2, 4} {
		protect := func(s *scenario.Scenario, q *domain.Queue) {
			s.Population.PrimaryRoles = population.SupportAt(8)
			q.Protection.Secondary *= times
			q.Protection.Autofill *= times
		}
		settings = append(settings, vary(builtIn("loop", 10*time.Minute, time.Minute), protect, report.Number(times, 1)))
	}
	results, err := repeat(ctx, p, "protection", settings, measureRoles)
	table := report.NewTable("roles_protection", "Protection under credit, with support at 8%",
		"times_default twice_in_a_row_pct again_after_one_pct mid_then_support_twice_pct off_role_pct wait_mean_s")
	for i, runs := range results {
		table.Add(settings[i].row(
			report.MeanOf(runs, 2, func(m roleMeasures) float64 { return m.twicePct }),
			report.MeanOf(runs, 1, func(m roleMeasures) float64 { return m.againPct }),
			report.MeanOf(runs, 1, func(m roleMeasures) float64 { return m.midSupportTwicePct }),
			report.MeanOf(runs, 1, shared(offRole)), report.MeanOf(runs, 1, shared(meanWait)))...)
	}
	return table, err
}
