package summary

import (
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
)

// chartPoints is about how many points a line over time has.
const chartPoints = 96

// Series has a row for each second of each run.
func Series(runs []Run) *report.Table {
	table := report.NewTable("series", "players at each second; the last three columns are totals so far",
		"rules second searching playing online arrived matched unmatched")
	for _, run := range runs {
		for _, s := range run.Seconds {
			table.Add(report.Text(run.Name), seconds(s.At),
				report.Count(s.Searching), report.Count(s.Playing), report.Count(s.Searching+s.Playing),
				report.Count(s.Arrived), report.Count(s.Matched), report.Count(s.Unmatched))
		}
	}
	return table
}

func seconds(d time.Duration) report.Cell { return report.Number(d.Seconds(), 0) }

func learning(runs []Run) *report.Table {
	table := report.NewTable("learning", "the rank correlation of MMR with hidden skill, by games a player",
		"rules games correlation")
	for _, run := range runs {
		for _, lesson := range run.Learning {
			table.Add(report.Text(run.Name), report.Count(lesson.Games), report.Number(lesson.Correlation, 3))
		}
	}
	return table
}

func charts(runs []Run) []report.Figure {
	unit, axis := time.Minute, "time (minutes)"
	if runs[0].Scenario.Duration > 3*time.Hour {
		unit, axis = time.Hour, "time (hours)"
	}
	course := report.NewTable("", "", "rules time arrivals searching wait")
	waits := report.NewTable("", "", "rules wait share")
	for _, run := range runs {
		addCourse(course, run, unit)
		addWaits(waits, run)
	}
	return []report.Figure{
		report.Chart{
			Name: "waits", Title: "How long players wait, up to the 99th percentile",
			X: "wait (s)", Y: "players who waited no longer (%)", Series: waits.SeriesBy("rules", "wait", "share"),
		},
		report.Chart{
			Name: "arrivals", Title: "Traffic",
			X: axis, Y: "players who queue, a second", Series: course.SeriesBy("rules", "time", "arrivals"),
		},
		report.Chart{
			Name: "searching", Title: "The size of the queue",
			X: axis, Y: "players waiting", Series: course.SeriesBy("rules", "time", "searching"),
		},
		report.Chart{
			Name: "wait_over_time", Title: "The wait of those being matched",
			X: axis, Y: "mean wait (s)", Series: course.SeriesBy("rules", "time", "wait"),
		},
	}
}

// addCourse averages a run's seconds over equal spans.
func addCourse(table *report.Table, run Run, unit time.Duration) {
	var before sim.Second
	for span := range slices.Chunk(run.Seconds, max(1, len(run.Seconds)/chartPoints)) {
		last := span[len(span)-1]
		searching := 0
		for _, s := range span {
			searching += s.Searching
		}
		table.Add(report.Text(run.Name), report.Number(float64(before.At+last.At)/2/float64(unit), 2),
			report.Number(float64(last.Arrived-before.Arrived)/(last.At-before.At).Seconds(), 1),
			report.Number(float64(searching)/float64(len(span)), 1),
			report.Number((last.WaitedS-before.WaitedS)/float64(last.Matched-before.Matched), 1))
		before = last
	}
}

func addWaits(table *report.Table, run Run) {
	var waits []float64
	for _, v := range run.Measured() {
		if v.State != "" {
			waits = append(waits, v.WaitS)
		}
	}
	slices.Sort(waits)
	for pct := range 100 {
		table.Add(report.Text(run.Name), report.Number(report.Quantile(float64(pct)/100, waits), 1), report.Count(pct))
	}
}
