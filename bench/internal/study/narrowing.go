package study

import (
	"context"
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
	"gonum.org/v1/gonum/stat"
)

// deviationPerRange is about what five evenly drawn scores have. It carries the published goal over to the other
// measure.
const deviationPerRange = 0.365

// teamMeasures add to a run's measures what the single-team write-up records.
type teamMeasures struct {
	sim.Measures
	searching             []float64 // at each second
	deviation, withinGoal float64
	calibration
}

func measureTeams(r *sim.Record) teamMeasures {
	m := teamMeasures{Measures: r.Measures(), calibration: calibrate(settled(r))}
	for _, s := range r.Seconds {
		m.searching = append(m.searching, float64(s.Searching))
	}
	for _, match := range r.Matches {
		var scores []float64
		for _, seat := range sim.Seats(match) {
			scores = append(scores, seat.MMR)
		}
		m.deviation += stat.PopStdDev(scores, nil) / float64(len(r.Matches))
		if slices.Max(scores)-slices.Min(scores) <= domain.DefaultQueue().Narrowing.Goal {
			m.withinGoal += 100 / float64(len(r.Matches))
		}
	}
	return m
}

func narrowingSettings() []setting {
	platinum := builtIn("platinum", 20*time.Minute, 0)
	settings := []setting{
		{[]report.Cell{report.Label("narrowing by range")}, platinum},
		vary(platinum, func(_ *scenario.Scenario, q *domain.Queue) {
			n := &q.Narrowing
			n.Measure = "stddev"
			n.Start *= deviationPerRange
			n.Goal *= deviationPerRange
			n.Margin *= deviationPerRange
		}, report.Label("narrowing by deviation")),
	}
	for _, search := range bothSearches {
		useSearch := func(_ *scenario.Scenario, q *domain.Queue) { q.Search = search }
		settings = append(settings, vary(platinum, useSearch, report.Label(string(search))))
	}
	return settings
}

func narrowing(ctx context.Context, p Plan) (report.Section, error) {
	settings := narrowingSettings()
	results, err := repeat(ctx, p, "narrowing", settings, measureTeams)
	if err != nil {
		return report.Section{}, err
	}
	teams := report.NewTable("narrowing", "Teams over 20 minutes",
		"variant mmr_spread mmr_deviation within_goal_pct wait_mean_s wait_p90_s")
	sizes := report.NewTable("narrowing_queue", "Players searching", "variant at_63_s at_2_min at_20_min mean_after_2_min")
	told := report.NewTable("narrowing_estimates", "Estimated against real waits", "variant"+calibrationColumns)
	course := report.NewTable("narrowing_course", "players searching, every five seconds", "variant second searching")
	for i, runs := range results {
		mean := func(measure func(teamMeasures) float64) report.Cell { return report.MeanOf(runs, 1, measure) }
		at := func(second int) report.Cell {
			return mean(func(m teamMeasures) float64 { return m.searching[second-1] })
		}
		teams.Add(settings[i].row(
			mean(func(m teamMeasures) float64 { return m.MMRSpread }), mean(func(m teamMeasures) float64 { return m.deviation }),
			mean(func(m teamMeasures) float64 { return m.withinGoal }),
			mean(func(m teamMeasures) float64 { return m.WaitMeanS }),
			mean(func(m teamMeasures) float64 { return m.WaitP90S }))...)
		settled := mean(func(m teamMeasures) float64 { return stat.Mean(m.searching[120:], nil) })
		sizes.Add(settings[i].row(at(63), at(120), at(1200), settled)...)
		told.Add(settings[i].row(calibrationCells(runs, func(m teamMeasures) calibration { return m.calibration })...)...)
		// Classic's stalled queue would flatten every other line.
		for second := 5; second <= 1200 && settings[i].setup.Queue().Search != domain.SearchClassic; second += 5 {
			course.Add(settings[i].row(report.Count(second), report.Number(at(second).Value, 1))...)
		}
	}
	return report.Section{
		Heading: "The single-team queue",
		Tables:  []*report.Table{teams, sizes, told},
		Data:    []*report.Table{course},
		Figures: []report.Figure{
			queueChart(course, "narrowing_2_min", "2 minutes", 120/5),
			queueChart(course, "narrowing_20_min", "20 minutes", 1200/5),
		},
		Notes: []string{
			"The platinum scenario: two players a second, each with one role, form teams of five. By deviation, the bound " +
				"and the goal are those of the range times 0.365.",
			"Published, from one run of each length: about 100 queued from 63 s on, and mostly 80 to 110 over 20 minutes, " +
				"with an estimate of 60 to 120 s that matched real waits poorly.",
			"With one role a player, the surplus of each role is a random walk that no search can drain. Once the oldest " +
				"ticket is past the 60 s deadline, narrowing starts its first provisional team, whether or not it is within " +
				"the goal of 90.",
			"Classic is left out of the plots. It picks the five closest scores and only then looks at roles, and five " +
				"players with one role each seldom make a team.",
		},
	}, nil
}

func queueChart(course *report.Table, name, length string, points int) report.Chart {
	series := course.SeriesBy("variant", "second", "searching")
	for i := range series {
		series[i].X, series[i].Y = series[i].X[:points], series[i].Y[:points]
	}
	return report.Chart{
		Name:   name,
		Title:  "The single-team queue over " + length,
		X:      "time (s)",
		Y:      "players waiting, mean of the runs",
		Series: series,
	}
}
