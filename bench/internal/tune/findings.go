package tune

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/summary"
)

const (
	knobColumns = "patience_s mmr_start mmr_per_second latency_start latency_per_second extra_ping_start " +
		"extra_ping_per_second"
	settingColumns = " wait_mean_s wait_p50_s wait_p90_s wait_p99_s flaws team_gap mmr_spread latency_spread_ms" +
		" off_role_pct autofill_pct even_parties_pct unmatched_pct stalled_pct ping_ms extra_ping_ms short_pct"
)

// Verdict says in a sentence whether the budget was met, and names the best setting's worst hour.
func (o *Outcome) Verdict() string {
	parts := o.Best.Parts
	if o.Met() {
		parts = slices.Concat(parts, o.BestHeldOut.Parts)
	}
	worst, found := sim.WorstHour(parts)
	if !found {
		return o.judgement()
	}
	verdict := fmt.Sprintf("%s; its worst hour is %s, with a p90 wait of %.1f s", o.judgement(), worst, worst.WaitP90S)
	if !worst.Counts() {
		verdict += fmt.Sprintf(", but no hour has the %d tickets that it takes to count", sim.LeastTickets)
	}
	return verdict
}

func (o *Outcome) judgement() string {
	switch {
	case !o.Met():
		return fmt.Sprintf("none of the %d settings tried meets the budget; the closest has %s",
			len(o.Tried), o.misses(o.Tried[0], o.Best))
	case !o.Confirmed():
		return "the best setting meets the budget where it was tuned, but on the held-out data it has " +
			o.misses(o.StartHeldOut, o.BestHeldOut)
	}
	return fmt.Sprintf("the best of %d settings meets the budget, and the held-out data confirms it", len(o.Tried))
}

func (o *Outcome) misses(start, s Setting) string {
	if s.Matches == 0 {
		return "no match at all"
	}
	var missed []string
	for _, l := range o.Budget.guarded(start.Measures) {
		value, where := l.worst(s)
		if value <= l.most {
			continue
		}
		miss := fmt.Sprintf("%s at %.1f %s, against %.4g", l.name, value, l.unit, l.most)
		if math.IsInf(value, 1) {
			miss = "no match at all"
		}
		if where != nil {
			miss += fmt.Sprintf(" (%s)", where)
		}
		missed = append(missed, miss)
	}
	return strings.Join(missed, ", and ")
}

func (s Setting) cells(cells ...report.Cell) []report.Cell {
	for _, wait := range []float64{s.WaitMeanS, s.WaitP50S, s.WaitP90S, s.WaitP99S} {
		cells = append(cells, report.Number(wait, 1))
	}
	cells = append(cells, report.Number(flaws(s.Measures), 2), report.Number(s.TeamGap, 1), report.Number(s.MMRSpread, 0))
	figures := []float64{
		s.LatencySpread, s.OffRolePct, s.AutofillPct, s.EvenPartiesPct, s.UnmatchedPct, s.StalledPct,
		s.PingMS, s.ExtraPingMS, s.ShortPct,
	}
	for _, figure := range figures {
		cells = append(cells, report.Number(figure, 1))
	}
	return cells
}

// list adds settings to a table with the columns of both knobs and settings.
func (o *Outcome) list(table *report.Table, settings []Setting) *report.Table {
	for _, s := range settings {
		q := s.Rules.Queues[o.Queue]
		table.Add(s.cells(
			report.Number(q.Patience.Seconds(), 2),
			report.Number(q.MMRWindow.After(0), 1), report.Number(q.MMRWindow.PerSecond, 2),
			report.Number(q.LatencyWindow.After(0), 1), report.Number(q.LatencyWindow.PerSecond, 3),
			report.Number(q.ExtraPing.After(0), 1), report.Number(q.ExtraPing.PerSecond, 2),
		)...)
	}
	return table
}

// compared yields the rules before and after on both sets of data, each with the cells that name it.
func (o *Outcome) compared(yield func([]report.Cell, Setting) bool) {
	for i, s := range []Setting{o.Tried[0], o.Best, o.StartHeldOut, o.BestHeldOut} {
		data, rules := []string{"tuning", "held-out"}[i/2], []string{"before", "best"}[i%2]
		if !yield([]report.Cell{report.Text(data), report.Text(rules)}, s) {
			return
		}
	}
}

func (o *Outcome) comparison() *report.Table {
	table := report.NewTable("comparison", "The rules before and after", "data rules"+settingColumns)
	for name, s := range o.compared {
		table.Add(s.cells(name...)...)
	}
	return table
}

func (o *Outcome) worstHours() *report.Table {
	table := report.NewTable("worst_hour", "The worst hour of each", "data rules hour region tickets"+settingColumns)
	for name, s := range o.compared {
		if hour, found := sim.WorstHour(s.Parts); found {
			table.Add(Setting{Measures: hour.Measures}.cells(slices.Concat(name, summary.PartCells(hour))...)...)
		}
	}
	return table
}

func (o *Outcome) frontier() *report.Table {
	const title = "The frontier: no setting tried beats these on both p90 wait and flaws"
	return o.list(report.NewTable("frontier", title, knobColumns+settingColumns), o.Frontier())
}

// Section is the outcome as a report shows it.
func (o *Outcome) Section() report.Section {
	tried := o.list(report.NewTable("tried", "every setting tried", knobColumns+settingColumns), o.Tried)
	frontier := o.frontier()
	dots := func(label string, settings ...Setting) report.Series {
		series := o.list(report.NewTable("", "", knobColumns+settingColumns), settings).Series(label, "wait_p90_s", "flaws")
		series.Dots = true
		return series
	}
	s := report.Section{
		Heading: "Budget: " + o.Budget.String(),
		Notes: []string{
			"Result: " + o.Verdict() + ".",
			"Flaws is team gap / 10 + MMR spread / 100 + latency spread / 20 + extra ping / 10 + the percentages off role, " +
				"autofilled, with uneven parties and short / 10.",
			summary.WorstHourNote,
		},
		Tables: []*report.Table{o.comparison(), o.worstHours(), frontier},
		Data:   []*report.Table{tried},
		Figures: []report.Figure{report.Chart{
			Name: "frontier", Title: "Wait against flaws, for every setting tried",
			X: "p90 wait (s)", Y: "flaws (lower is better)",
			Series: []report.Series{
				frontier.Series("frontier", "wait_p90_s", "flaws"),
				dots("others", slices.DeleteFunc(slices.Clone(o.Tried), o.standsOut)...),
				dots("before", o.Tried[0]),
				dots("best", o.Best),
			},
		}},
	}
	s.Notes = append(s.Notes, o.Notes...)
	if len(o.Prices) > 0 {
		s.Tables = append(s.Tables, o.prices())
		s.Notes = append(s.Notes, summary.PricesNote)
	}
	for _, table := range s.Tables {
		table.Hidden = replay.TraitsOf(o.Rules.Queues[o.Queue]).Meaningless()
	}
	return s
}

func (o *Outcome) prices() *report.Table {
	return summary.Prices(summary.Run{Name: "best", Prices: o.Prices})
}

func (o *Outcome) standsOut(s Setting) bool {
	same := func(other Setting) bool { return slices.Equal(s.turns, other.turns) }
	return slices.ContainsFunc(append(o.Frontier(), o.Tried[0], o.Best), same)
}

// WriteText prints the best rules as a file that is ready to use, with the findings as comments on top.
func (o *Outcome) WriteText(w io.Writer) error {
	var findings, text strings.Builder
	if err := (report.Page{Sections: []report.Section{o.Section()}}).WriteText(&findings); err != nil {
		return err
	}
	for line := range strings.Lines(findings.String()) {
		text.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	if _, err := io.WriteString(w, text.String()); err != nil {
		return err
	}
	return o.Best.Rules.WriteYAML(w)
}

// findings are an outcome as JSON.
type findings struct {
	Budget      string        `json:"budget"`
	Met         bool          `json:"met"`
	Confirmed   bool          `json:"confirmed"`
	Verdict     string        `json:"verdict"`
	Comparison  *report.Table `json:"comparison"`
	WorstHour   *report.Table `json:"worst_hour"`
	Frontier    *report.Table `json:"frontier"`
	RulesYAML   string        `json:"rules_yaml"`
	Constraints *report.Table `json:"constraints"`
}

// MarshalJSON writes the verdict, the tables, and the best rules as the text of their file.
func (o *Outcome) MarshalJSON() ([]byte, error) {
	var rules strings.Builder
	if err := o.Best.Rules.WriteYAML(&rules); err != nil {
		return nil, err
	}
	return json.Marshal(findings{
		Budget: o.Budget.String(), Met: o.Met(), Confirmed: o.Confirmed(), Verdict: o.Verdict(),
		Comparison: o.comparison(), WorstHour: o.worstHours(), Frontier: o.frontier(),
		RulesYAML: rules.String(), Constraints: o.prices(),
	})
}
