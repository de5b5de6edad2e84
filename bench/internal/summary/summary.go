// Package summary turns simulated runs into tables and plots, with several sets of rules side by side.
package summary

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

// A Run is a record under the name of its rules.
type Run struct {
	Name string
	*sim.Record
	Prices []sim.Price
	// Unfilled is the same run without backfill, if it had any.
	Unfilled *sim.Record
	// Baseline is the same run with each ticket in one queue, if any was in several.
	Baseline *sim.Record
}

const serviceColumns = " players wait_mean_s wait_p50_s wait_p90_s wait_p99_s unmatched_pct stalled_pct " +
	"off_role_pct autofill_pct ping_ms extra_ping_ms"

func serviceCells(s sim.Service) []report.Cell {
	cells := []report.Cell{report.Count(s.Players)}
	figures := []float64{
		s.WaitMeanS, s.WaitP50S, s.WaitP90S, s.WaitP99S, s.UnmatchedPct, s.StalledPct,
		s.OffRolePct, s.AutofillPct, s.PingMS, s.ExtraPingMS,
	}
	for _, figure := range figures {
		cells = append(cells, report.Number(figure, 1))
	}
	return cells
}

// Section sums up runs of one scenario.
func Section(heading string, runs []Run) report.Section {
	players := report.NewTable("players", "All players", "rules"+serviceColumns)
	matches := report.NewTable("matches", "Matches",
		"rules matches team_gap latency_gap_ms mmr_spread latency_spread_ms even_parties_pct short_pct open_seats")
	var queues []*domain.Queue
	for _, run := range runs {
		m := run.Measures()
		queues = append(queues, run.Queues()...)
		players.Add(append(named(run.Name), serviceCells(m.Service)...)...)
		matches.Add(report.Text(run.Name), report.Count(m.Matches),
			report.Number(m.TeamGap, 1), report.Number(m.LatencyGap, 1),
			report.Number(m.MMRSpread, 0), report.Number(m.LatencySpread, 1),
			report.Number(m.EvenPartiesPct, 1), report.Number(m.ShortPct, 1), report.Number(m.OpenSeats, 1))
	}
	worstHour, byHour := hours(runs)
	s := report.Section{Heading: heading, Tables: []*report.Table{players, matches, worstHour}}
	s.Notes = []string{"A player counts once for each ticket. Waits are everyone's time in the queue, matched or " +
		"not. Unmatched players cancelled, timed out or were refused. Stalled ones were still searching at the end, for " +
		"longer than 99% of the matched had to. A gap is between the teams' means, and a spread from a match's lowest " +
		"player to its highest.", WorstHourNote}
	if slices.ContainsFunc(runs, playsSeveral) {
		s.Tables = append(s.Tables, byQueue(runs), queueMatches(runs))
		s.Notes = append(s.Notes, queuesNote)
	}
	byRegion := report.NewTable("by_region", "By region", "region rules"+serviceColumns)
	regionOf := func(v sim.Visit) string { return v.Region }
	s.Tables = append(s.Tables, breakdown(byRegion, runs, regionOf, named), byMMR(runs))
	traits := replay.TraitsOf(queues...)
	if traits.Roles {
		byRole := report.NewTable("by_role", "By primary role", "primary_role rules"+serviceColumns)
		s.Tables = append(s.Tables, breakdown(byRole, runs, func(v sim.Visit) string { return v.PrimaryRole }, named))
	}
	if traits.Sites {
		s.Tables = append(s.Tables, byBestSite(runs), sites(runs))
		s.Notes = append(s.Notes, "Extra ping is a player's ping to the match's site, less that to their ticket's best "+
			"open site.")
	}
	if seats := backfill(runs); len(seats.Rows) > 0 {
		s.Tables = append(s.Tables, seats)
		s.Notes = append(s.Notes, backfillNote)
	}
	if prices := Prices(runs...); len(prices.Rows) > 0 {
		s.Tables = append(s.Tables, prices)
		s.Notes = append(s.Notes, PricesNote)
	}
	s.Figures = charts(runs)
	s.Data = []*report.Table{Series(runs), byHour, learning(runs)}
	if runs[0].Scenario.RecordQueue {
		s.Tables = append(s.Tables, teamSummary(runs))
		s.Data = append(s.Data, teams(runs), members(runs), sightings(runs))
	}
	for _, table := range s.Tables {
		table.Hidden = traits.Meaningless()
	}
	s.Data = slices.DeleteFunc(s.Data, func(t *report.Table) bool { return len(t.Rows) == 0 })
	return s
}

func named(name string) []report.Cell { return []report.Cell{report.Text(name)} }

// grouped yields each group in order, with its visits in each run.
func grouped[Group cmp.Ordered](runs []Run, groupOf func(sim.Visit) Group) iter.Seq2[Group, [][]sim.Visit] {
	groups := map[Group][][]sim.Visit{}
	for i, run := range runs {
		for _, v := range run.Measured() {
			group := groupOf(v)
			if groups[group] == nil {
				groups[group] = make([][]sim.Visit, len(runs))
			}
			groups[group][i] = append(groups[group][i], v)
		}
	}
	return func(yield func(Group, [][]sim.Visit) bool) {
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			if !yield(group, groups[group]) {
				return
			}
		}
	}
}

// breakdown adds a row for each group and run, so that one group's runs stand together.
func breakdown[Group cmp.Ordered](
	table *report.Table, runs []Run, groupOf func(sim.Visit) Group, cellsOf func(Group) []report.Cell,
) *report.Table {
	for group, byRun := range grouped(runs, groupOf) {
		for i, visits := range byRun {
			table.Add(slices.Concat(cellsOf(group), named(runs[i].Name), serviceCells(sim.ServiceOf(visits)))...)
		}
	}
	return table
}

// byMMR cuts the runs' MMR into at most eight round ranges.
func byMMR(runs []Run) *report.Table {
	const mostRanges = 8
	lowest, highest := math.MaxInt, 0
	for _, run := range runs {
		for _, v := range run.Visits {
			lowest, highest = min(lowest, int(v.MMR)), max(highest, int(v.MMR))
		}
	}
	widths := []int{50, 100, 200, 250, 500, 1000}
	width := widths[slices.IndexFunc(widths, func(w int) bool { return highest/w-lowest/w < mostRanges })]
	return breakdown(report.NewTable("by_mmr", "By MMR", "from_mmr below_mmr rules"+serviceColumns), runs,
		func(v sim.Visit) int { return int(v.MMR) / width * width },
		func(from int) []report.Cell { return []report.Cell{report.Count(from), report.Count(from + width)} })
}
