// Package periods lays out a service's report as tables and plots. It works out no figure of its own.
package periods

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
)

const columns = "start end rules_versions tickets cancelled timed_out matches given aborted players " +
	"wait_mean_s wait_p50_s wait_p90_s wait_p99_s primary_pct autofill_pct mmr_spread latency_spread_ms team_gap " +
	"results favourite_won_pct favourite_expected_pct"

// hidden are the columns that would make a line too long to read.
var hidden = strings.Fields("end given aborted players wait_mean_s wait_p99_s autofill_pct latency_spread_ms")

// Sections shows all of a report: its totals and plots, and its rows, which may be thousands.
func Sections(q domain.ReportQuery, r domain.Report) (overview, detail report.Section) {
	rows := Rows(r)
	detail = report.Section{Heading: "Each period", Tables: []*report.Table{rows}}
	overview.Heading = fmt.Sprintf("%s, in %s", cmp.Or(q.Queue, "All queues"), cmp.Or(q.Region, "all regions"))
	if len(r.Rows) == 0 {
		overview.Notes = []string{"Nothing was counted."}
		return overview, detail
	}
	overview.Tables = []*report.Table{fill(report.NewTable("total", "In all", columns), r.Total)}
	if len(r.RulesChanges) > 0 {
		overview.Tables = append(overview.Tables, changes(r.RulesChanges))
	}
	overview.Figures = trends(r, rows)
	if len(r.Calibration) > 0 {
		bins := calibration(r.Calibration)
		overview.Tables = append(overview.Tables, bins)
		overview.Figures = append(overview.Figures, calibrationChart(bins))
	}
	return overview, detail
}

// Rows has a row for each period, with the names that JSON has.
func Rows(r domain.Report) *report.Table {
	caption := "By " + strings.ReplaceAll(string(r.By), "_", " ")
	return fill(report.NewTable("rows", caption, columns), r.Rows...)
}

func fill(t *report.Table, rows ...domain.ReportRow) *report.Table {
	t.Hidden = hidden
	for _, r := range rows {
		t.Add(moment(r.Start), moment(r.End), versions(r.RulesVersions),
			report.Count(r.Tickets), report.Count(r.Cancelled), report.Count(r.TimedOut),
			report.Count(r.Matches), report.Count(r.Given), report.Count(r.Aborted), report.Count(r.Players),
			figure(r.WaitMeanS), figure(r.WaitP50S), figure(r.WaitP90S), figure(r.WaitP99S),
			figure(r.PrimaryPct), figure(r.AutofillPct), figure(r.MMRSpread), figure(r.LatencySpreadMS), figure(r.TeamGap),
			report.Count(r.Results), figure(r.FavouriteWonPct), figure(r.FavouriteExpectedPct))
	}
	return t
}

func moment(t time.Time) report.Cell { return report.Text(t.UTC().Format(time.RFC3339)) }

// versions has the first and the last, in words that no spreadsheet takes for a date.
func versions(all []int) report.Cell {
	if len(all) == 0 {
		return report.Text("")
	}
	first, last := strconv.Itoa(all[0]), strconv.Itoa(all[len(all)-1])
	return report.Text(strings.Join(slices.Compact([]string{first, last}), " to "))
}

func figure(value *float64) report.Cell {
	if value == nil {
		return report.Missing()
	}
	return report.Number(*value, 1)
}

func changes(all []domain.RulesVersion) *report.Table {
	t := report.NewTable("rules_changes", "Changes of the rules", "version at")
	for _, v := range all {
		t.Add(report.Count(v.Version), moment(v.At))
	}
	return t
}

func calibration(bins []domain.Favourites) *report.Table {
	t := report.NewTable("calibration", "Favourites, by their chance", "favourite_expected_pct favourite_won_pct results")
	for _, bin := range bins {
		t.Add(figure(bin.FavouriteExpectedPct), figure(bin.FavouriteWonPct), report.Count(bin.Results))
	}
	return t
}
