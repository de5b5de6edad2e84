package tune

import (
	"cmp"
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
	// hourly holds it in each part of a run that counts, as well as in the whole.
	hourly bool
}

func (l limit) String() string {
	text := fmt.Sprintf("%s under %.4g %s", l.name, l.most, l.unit)
	if l.hourly {
		return text + " in every hour"
	}
	return text
}

// worst returns the figure where the limit is hardest to keep, and that part, or nil for the whole run.
// It is infinite in a part that has no match to measure.
func (l limit) worst(s Setting) (value float64, where *sim.Part) {
	value = l.of(s.Measures)
	for i, part := range s.Parts {
		if !l.hourly || !part.Counts() {
			continue
		}
		there := l.of(part.Measures)
		if math.IsNaN(there) {
			there = math.Inf(1)
		}
		if there > value {
			value, where = there, &s.Parts[i]
		}
	}
	return value, where
}

// A Budget is limits that must all hold.
type Budget []limit

var (
	separator = regexp.MustCompile(`[,;] ?(?:and )?| and `)
	clause    = regexp.MustCompile(`^(.+?) ?(?:under|below|at most|<=|<|≤) ?(\d+(?:\.\d+)?) ?(\S*)$`)
	everyHour = regexp.MustCompile(`(?:^| )(?:in )?(?:every|each) hour$`)
	synonyms  = strings.NewReplacer("-", " ", "_", " ", "median", "p50", "average", "mean")
)

// ParseBudget reads limits such as "p90 wait under 60 s, off role under 10%". "In every hour" applies
// to the limit that it ends, or after a comma to all that came before it.
func ParseBudget(text string) (budget Budget, err error) {
	for _, part := range separator.Split(strings.Join(strings.Fields(strings.ToLower(text)), " "), -1) {
		part = strings.TrimSpace(part)
		bare := everyHour.ReplaceAllString(part, "")
		if bare == "" && part != "" && len(budget) > 0 {
			for i := range budget {
				budget[i].hourly = true
			}
			continue
		}
		l, err := parseLimit(cmp.Or(bare, part))
		if err != nil {
			return nil, err.In("budget")
		}
		l.hourly = bare != part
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
	return limit{figure: figures[i], most: most}, nil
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
func (b Budget) excess(s Setting, share float64) (sum float64) {
	if s.Matches == 0 || s.Players == 0 {
		return math.Inf(1)
	}
	for _, l := range b {
		value, _ := l.worst(s)
		sum += max(0, value-share*l.most) / max(l.most, 0.1)
	}
	return sum
}

// Hourly reports whether a limit must hold in every hour.
func (b Budget) Hourly() bool {
	return slices.ContainsFunc(b, func(l limit) bool { return l.hourly })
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
	return append(slices.Clone(b), limit{figure: unmatched, most: unmatched.of(start)/caution + 1})
}

// flaws weighs a run's matches on a fixed scale, so that rules with different prices can be compared.
func flaws(m sim.Measures) float64 {
	flawedPct := m.OffRolePct + m.AutofillPct + 100 - m.EvenPartiesPct + m.ShortPct
	return m.TeamGap/10 + m.MMRSpread/100 + m.LatencySpread/20 + m.ExtraPingMS/10 + flawedPct/10
}
