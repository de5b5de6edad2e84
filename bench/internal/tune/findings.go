package tune

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
)

const settingColumns = " wait_mean_s wait_p90_s flaws team_gap mmr_spread off_role_pct even_parties_pct unmatched_pct"

// Verdict says in a sentence whether the budget was met.
func (o *Outcome) Verdict() string {
	switch {
	case !o.Met():
		return fmt.Sprintf("none of the %d settings tried meets the budget; the closest has %s", len(o.Tried), o.misses(o.Tried[0], o.Best))
	case !o.Confirmed():
		return "the best setting meets the budget where it was tuned, but on the held-out data it has " + o.misses(o.StartHeldOut, o.BestHeldOut)
	}
	return fmt.Sprintf("the best of %d settings meets the budget, and the held-out data confirms it", len(o.Tried))
}

func (o *Outcome) misses(start, s Setting) string {
	if s.Matches == 0 {
		return "no match at all"
	}
	var missed []string
	for _, l := range o.Budget.guarded(start.Measures) {
		if l.of(s.Measures) > l.most {
			missed = append(missed, fmt.Sprintf("%s at %.1f %s, against %.4g", l.name, l.of(s.Measures), l.unit, l.most))
		}
	}
	return strings.Join(missed, ", and ")
}

func (s Setting) cells(first ...report.Cell) []report.Cell {
	return append(first, report.Number(s.WaitMeanS, 1), report.Number(s.WaitP90S, 1), report.Number(flaws(s.Measures), 2), report.Number(s.TeamGap, 1),
		report.Number(s.MMRSpread, 0), report.Number(s.OffRolePct, 1), report.Number(s.EvenPartiesPct, 1), report.Number(s.UnmatchedPct, 1))
}

func (o *Outcome) settings(name, caption string, settings []Setting) *report.Table {
	table := report.NewTable(name, caption, "patience mmr_window latency_window"+settingColumns)
	window := func(w domain.Window) report.Cell { return report.Text(fmt.Sprintf("%g + %g/s", w.Start, w.PerSecond)) }
	for _, s := range settings {
		q := s.Rules.Queues[o.Queue]
		table.Add(s.cells(report.Text(q.Patience.String()), window(q.MMRWindow), window(q.LatencyWindow))...)
	}
	return table
}

func (o *Outcome) comparison() *report.Table {
	table := report.NewTable("comparison", "The rules before and after", "data rules"+settingColumns)
	for i, s := range []Setting{o.Tried[0], o.Best, o.StartHeldOut, o.BestHeldOut} {
		table.Add(s.cells(report.Text([]string{"tuning", "held-out"}[i/2]), report.Text([]string{"before", "best"}[i%2]))...)
	}
	return table
}

func (o *Outcome) frontier() *report.Table {
	return o.settings("frontier", "The frontier: no setting tried beats these on both p90 wait and flaws", o.Frontier())
}

// Section is the outcome as a report shows it.
func (o *Outcome) Section() report.Section {
	tried, frontier := o.settings("tried", "every setting tried", o.Tried), o.frontier()
	dots := func(label string, settings ...Setting) report.Series {
		series := o.settings("", "", settings).Series(label, "wait_p90_s", "flaws")
		series.Dots = true
		return series
	}
	return report.Section{
		Heading: "Budget: " + o.Budget.String(),
		Notes: []string{
			"Result: " + o.Verdict() + ".",
			"Flaws is team gap / 10 + MMR spread / 100 + latency spread / 20 + the percentages off role, autofilled and with uneven parties / 10.",
		},
		Tables: []*report.Table{o.comparison(), frontier},
		Data:   []*report.Table{tried},
		Figures: []report.Figure{report.Chart{
			Name: "frontier", Title: "Wait against flaws, for every setting tried", X: "p90 wait (s)", Y: "flaws (lower is better)",
			Series: []report.Series{
				frontier.Series("frontier", "wait_p90_s", "flaws"),
				dots("others", slices.DeleteFunc(slices.Clone(o.Tried), o.standsOut)...), dots("before", o.Tried[0]), dots("best", o.Best),
			},
		}},
	}
}

func (o *Outcome) standsOut(s Setting) bool {
	return slices.ContainsFunc(append(o.Frontier(), o.Tried[0], o.Best), func(other Setting) bool { return slices.Equal(s.turns, other.turns) })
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

// MarshalJSON writes the verdict, the tables, and the best rules as the text of their file.
func (o *Outcome) MarshalJSON() ([]byte, error) {
	var rules strings.Builder
	if err := o.Best.Rules.WriteYAML(&rules); err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Budget     string        `json:"budget"`
		Met        bool          `json:"met"`
		Confirmed  bool          `json:"confirmed"`
		Verdict    string        `json:"verdict"`
		Comparison *report.Table `json:"comparison"`
		Frontier   *report.Table `json:"frontier"`
		Rules      string        `json:"rules"`
	}{o.Budget.String(), o.Met(), o.Confirmed(), o.Verdict(), o.comparison(), o.frontier(), rules.String()})
}
