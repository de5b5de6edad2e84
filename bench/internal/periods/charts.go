package periods

import (
	"fmt"
	"slices"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
)

// A trend is a chart of some columns, from row to row.
type trend struct {
	name, title, unit string
	columns           []string
}

var allTrends = []trend{
	{"waits", "Waits", "seconds", []string{"wait_p50_s", "wait_p90_s", "wait_p99_s"}},
	{"traffic", "Tickets and matches", "count", []string{"tickets", "matches", "cancelled", "timed_out", "aborted"}},
	{"quality", "Spread and team gap", "MMR", []string{"mmr_spread", "team_gap"}},
	{"roles", "Role fit", "% of players", []string{"primary_pct", "autofill_pct"}},
	{"favourites", "How often the favourite won", "%", []string{"favourite_won_pct", "favourite_expected_pct"}},
}

// trends leaves out a chart that would be empty.
func trends(r domain.Report, rows *report.Table) (charts []report.Figure) {
	x, axis := xAxis(r)
	for _, t := range allTrends {
		if !slices.ContainsFunc(rows.Column(t.columns[0]), report.Cell.Known) {
			continue
		}
		chart := axis
		chart.Name, chart.Title, chart.Y = t.name, t.title, t.unit
		for _, column := range t.columns {
			chart.Series = append(chart.Series, report.Series{Label: column, X: x, Y: rows.Column(column)})
		}
		charts = append(charts, chart)
	}
	return charts
}

// xAxis returns each row's place, and a chart that has only that axis.
func xAxis(r domain.Report) (x []report.Cell, chart report.Chart) {
	if r.By == domain.ByRulesVersion {
		for _, row := range r.Rows {
			x = append(x, report.Count(row.RulesVersion))
		}
		return x, report.Chart{X: "version of the rules", Axis: report.Whole{}}
	}
	timeline := report.Timeline{From: r.Total.Start, To: r.Total.End, Step: r.Rows[0].End.Sub(r.Rows[0].Start)}
	for _, row := range r.Rows {
		x = append(x, report.Moment(row.Start.Add(timeline.Step/2)))
	}
	for _, change := range r.RulesChanges {
		timeline.Marks = append(timeline.Marks, report.Mark{At: change.At, Label: fmt.Sprint("v", change.Version)})
	}
	return x, report.Chart{X: "UTC", Axis: timeline}
}

func calibrationChart(bins *report.Table) report.Chart {
	found := bins.Series("favourites", "favourite_expected_pct", "favourite_won_pct")
	found.Dots = true
	ends := []report.Cell{report.Count(0), report.Count(100)}
	return report.Chart{
		Name: "calibration", Title: "Calibration", X: "chance to win, %", Y: "won, %",
		Series: []report.Series{found, {Label: "as expected", X: ends, Y: ends, Dashed: true}},
	}
}
