package study

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

const (
	// unsettled is the end of a run, whose slower tickets have not ended.
	unsettled = 5 * time.Minute
	// The traffic falls at fallAt, and the study looks at so many minutes around it.
	fallAt                      = 6 * time.Minute
	minutesBefore, minutesAfter = 3, 10
)

// A calibration sets what players were told against how long they waited.
type calibration struct {
	givenPct, withinP50Pct, withinP90Pct float64
	// errorRatio is the mean error of p50_s, over that of telling everyone the true median.
	errorRatio float64
}

const calibrationColumns = " given_pct within_p50_pct within_p90_pct error_ratio"

func calibrationCells[Run any](runs []Run, of func(Run) calibration) []report.Cell {
	return []report.Cell{
		report.MeanOf(runs, 1, func(r Run) float64 { return of(r).givenPct }),
		report.MeanOf(runs, 1, func(r Run) float64 { return of(r).withinP50Pct }),
		report.MeanOf(runs, 1, func(r Run) float64 { return of(r).withinP90Pct }),
		report.MeanOf(runs, 2, func(r Run) float64 { return of(r).errorRatio }),
	}
}

// settled returns the visits that had time to end.
func settled(r *sim.Record) []sim.Visit {
	return sim.Where(r.Measured(), func(v sim.Visit) bool { return v.Queued < r.Scenario.Duration-unsettled })
}

// calibrate counts a player who was not matched as beyond their estimate.
func calibrate(visits []sim.Visit) calibration {
	told := sim.Where(visits, func(v sim.Visit) bool { return v.Estimate != nil })
	median := sim.ServiceOf(told).WaitP50S
	var own, flat float64
	for _, v := range told {
		own += math.Abs(v.WaitS - v.Estimate.P50S)
		flat += math.Abs(v.WaitS - median)
	}
	return calibration{
		givenPct:     100 * float64(len(told)) / float64(len(visits)),
		withinP50Pct: sim.Pct(told, func(v sim.Visit) bool { return v.Matched() && v.WaitS <= v.Estimate.P50S }),
		withinP90Pct: sim.Pct(told, func(v sim.Visit) bool { return v.Matched() && v.WaitS <= v.Estimate.P90S }),
		errorRatio:   own / flat,
	}
}

// open returns a stream of the default population under a search.
func open(search domain.Search, duration time.Duration, traffic population.Traffic) sim.Setup {
	return builtIn("loop", duration, 0).With(func(s *scenario.Scenario, q *domain.Queue) {
		s.Players = 0
		s.Arrivals = traffic
		q.Search = search
	})
}

func estimates(ctx context.Context, p Plan) (report.Section, error) {
	var settings []setting
	for _, search := range bothSearches {
		steady := open(search, 12*time.Minute, population.Steady().Traffic)
		name := report.Text(string(search))
		fewSupports := func(s *scenario.Scenario, _ *domain.Queue) { s.Population.PrimaryRoles = population.SupportAt(8) }
		settings = append(settings,
			setting{[]report.Cell{name, report.Text("steady")}, steady},
			setting{[]report.Cell{name, report.Text("quiet")}, open(search, time.Hour, population.Traffic{PerSecond: 2})},
			vary(steady, fewSupports, name, report.Text("scarce")))
	}
	// This one is too much for classic.
	peak := population.Peak().Traffic
	peak.Curve = []population.Knot{{At: time.Minute, Times: 1}, {At: time.Minute, Times: 0}}
	peakCells := []report.Cell{report.Text(string(domain.SearchCredit)), report.Text("peak")}
	settings = append(settings, setting{peakCells, open(domain.SearchCredit, time.Minute+unsettled, peak)})
	results, err := repeat(ctx, p, "estimates", settings, func(r *sim.Record) calibration { return calibrate(settled(r)) })
	if err != nil {
		return report.Section{}, err
	}
	table := report.NewTable("estimates", "Waits against the estimate given on queueing",
		"search traffic"+calibrationColumns)
	for i, runs := range results {
		table.Add(settings[i].row(calibrationCells(runs, func(c calibration) calibration { return c })...)...)
	}
	fallen, err := fall(ctx, p)
	ends := []report.Cell{report.Count(-minutesBefore), report.Count(minutesAfter - 1)}
	aim := report.Series{Label: "calibrated", X: ends, Y: slices.Repeat([]report.Cell{report.Count(90)}, 2), Dashed: true}
	return report.Section{
		Heading: "Wait estimates",
		Tables:  []*report.Table{table, fallen},
		Figures: []report.Figure{report.Chart{
			Name:   "estimates",
			Title:  "p90 estimates when traffic falls to a fifth",
			X:      "minute of queueing, from the fall",
			Y:      "waits within p90_s (%)",
			Series: append(fallen.SeriesBy("search", "minute", "within_p90_pct"), aim),
		}},
		Notes: []string{"Steady is 25 tickets a second, quiet is 2, and scarce is 25 with support picked first by 8%. " +
			"Peak is one minute of 1,000 a second, from a cold start. The fall is from 25 to 5. Tickets from a run's last " +
			"five minutes are left out. Calibrated is 50% within p50_s and 90% within p90_s, and an error ratio below 1 " +
			"beats telling everyone the true median. Neither write-up publishes such figures."},
	}, err
}

// fall follows the estimates minute by minute, through a sudden loss of four fifths of the traffic.
func fall(ctx context.Context, p Plan) (*report.Table, error) {
	traffic := population.Steady().Traffic
	traffic.Curve = []population.Knot{{At: fallAt, Times: 1}, {At: fallAt, Times: 0.2}}
	var settings []setting
	for _, search := range bothSearches {
		setup := open(search, fallAt+minutesAfter*time.Minute+unsettled, traffic)
		settings = append(settings, setting{[]report.Cell{report.Text(string(search))}, setup})
	}
	results, err := repeat(ctx, p, "fall", settings, func(r *sim.Record) map[int]calibration {
		byMinute := map[int]calibration{}
		for minute := -minutesBefore; minute < minutesAfter; minute++ {
			from := fallAt + time.Duration(minute)*time.Minute
			queuedThen := func(v sim.Visit) bool { return v.Queued.Truncate(time.Minute) == from }
			byMinute[minute] = calibrate(sim.Where(r.Visits, queuedThen))
		}
		return byMinute
	})
	table := report.NewTable("estimates_fall", "The same, by the minute after traffic falls to a fifth",
		"search minute"+calibrationColumns)
	for i, runs := range results {
		for minute := -minutesBefore; minute < minutesAfter; minute++ {
			figures := calibrationCells(runs, func(m map[int]calibration) calibration { return m[minute] })
			table.Add(append(settings[i].row(report.Count(minute)), figures...)...)
		}
	}
	return table, err
}
