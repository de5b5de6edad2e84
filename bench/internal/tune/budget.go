package tune

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

// A figure is something that a budget can limit.
type figure struct {
	name, unit string
	of         func(sim.Measures) float64
}

// unmatched counts the stalled too, since a run may end before they time out.
var unmatched = figure{"unmatched", "%", func(m sim.Measures) float64 { return m.UnmatchedPct + m.StalledPct }}

var figures = []figure{
	{"mean wait", "s", func(m sim.Measures) float64 { return m.WaitMeanS }},
	{"p50 wait", "s", func(m sim.Measures) float64 { return m.WaitP50S }},
	{"p90 wait", "s", func(m sim.Measures) float64 { return m.WaitP90S }},
	{"p99 wait", "s", func(m sim.Measures) float64 { return m.WaitP99S }},
	{"team gap", "mmr", func(m sim.Measures) float64 { return m.TeamGap }},
	{"mmr spread", "mmr", func(m sim.Measures) float64 { return m.MMRSpread }},
	{"latency spread", "ms", func(m sim.Measures) float64 { return m.LatencySpread }},
	{"off role", "%", func(m sim.Measures) float64 { return m.OffRolePct }},
	{"autofill", "%", func(m sim.Measures) float64 { return m.AutofillPct }},
	{"uneven parties", "%", func(m sim.Measures) float64 { return 100 - m.EvenPartiesPct }},
	{"ping", "ms", func(m sim.Measures) float64 { return m.PingMS }},
	{"extra ping", "ms", func(m sim.Measures) float64 { return m.ExtraPingMS }},
	{"short", "%", func(m sim.Measures) float64 { return m.ShortPct }},
	unmatched,
}

// otherUnits turns the other spellings of a figure's unit into it.
var otherUnits = map[string]map[string]float64{
	"s": {"ms": 0.001, "sec": 1, "second": 1, "seconds": 1, "m": 60, "min": 60, "minute": 60, "minutes": 60},
	"%": {"percent": 1},
}

// A limit holds a figure to at most a value.
type limit struct {
	figure
	most float64
}

func (l limit) String() string { return fmt.Sprintf("%s under %.4g %s", l.name, l.most, l.unit) }

// A Budget is limits that must all hold.
type Budget []limit

var (
	separator = regexp.MustCompile(`[,;] ?(?:and )?| and `)
	clause    = regexp.MustCompile(`^(.+?) ?(?:under|below|at most|<=|<|≤) ?(\d+(?:\.\d+)?) ?(\S*)$`)
	synonyms  = strings.NewReplacer("-", " ", "_", " ", "median", "p50", "average", "mean")
)

// ParseBudget reads limits such as "p90 wait under 60 s, off role under 10%".
func ParseBudget(text string) (budget Budget, err error) {
	for _, part := range separator.Split(strings.Join(strings.Fields(strings.ToLower(text)), " "), -1) {
		l, err := parseLimit(strings.TrimSpace(part))
		if err != nil {
			return nil, err.In("budget")
		}
		budget = append(budget, l)
	}
	return budget, nil
}

func parseLimit(text string) (limit, *domain.Error) {
	parts := clause.FindStringSubmatch(text)
	if parts == nil {
		return limit{}, domain.ErrInvalid.Errorf(`%.80q is not a limit, such as "p90 wait under 60 s"`, text)
	}
	var names []string
	for _, f := range figures {
		names = append(names, f.name)
	}
	i := slices.Index(names, synonyms.Replace(parts[1]))
	if i < 0 {
		return limit{}, domain.ErrInvalid.Errorf("%.80q is not one of %s", parts[1], strings.Join(names, ", "))
	}
	most, err := strconv.ParseFloat(parts[2], 64)
	if err != nil {
		return limit{}, domain.ErrInvalid.Errorf("%.80s is too large", parts[2])
	}
	if unit := parts[3]; unit != "" && unit != figures[i].unit {
		scale, known := otherUnits[figures[i].unit][unit]
		if !known {
			return limit{}, domain.ErrInvalid.Errorf("%s is measured in %s, not %.80q", names[i], figures[i].unit, unit)
		}
		most *= scale
	}
	return limit{figures[i], most}, nil
}

func (b Budget) String() string {
	texts := make([]string, len(b))
	for i, l := range b {
		texts[i] = l.String()
	}
	return strings.Join(texts, ", ")
}

// excess is how far a run is over a share of the budget, summed over the limits in parts of each. With no match it
// is infinite.
func (b Budget) excess(m sim.Measures, share float64) (sum float64) {
	if m.Matches == 0 || m.Players == 0 {
		return math.Inf(1)
	}
	for _, l := range b {
		sum += max(0, l.of(m)-share*l.most) / max(l.most, 0.1)
	}
	return sum
}

// limitsWait reports whether the budget bounds waiting, which leaves quality to be tuned for.
func (b Budget) limitsWait() bool {
	return slices.ContainsFunc(b, func(l limit) bool { return l.unit == "s" })
}

// guarded keeps rules from meeting a budget by losing players. Unless it says
// otherwise, at most one more in a hundred may go unmatched than at the start.
func (b Budget) guarded(start sim.Measures) Budget {
	if slices.ContainsFunc(b, func(l limit) bool { return l.name == unmatched.name }) {
		return b
	}
	return append(slices.Clone(b), limit{unmatched, unmatched.of(start)/caution + 1})
}

// flaws weighs a run's matches on a fixed scale, so that rules with different prices can be compared.
func flaws(m sim.Measures) float64 {
	flawedPct := m.OffRolePct + m.AutofillPct + 100 - m.EvenPartiesPct + m.ShortPct
	return m.TeamGap/10 + m.MMRSpread/100 + m.LatencySpread/20 + m.ExtraPingMS/10 + flawedPct/10
}
