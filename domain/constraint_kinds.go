package domain

import (
	"math"
	"slices"
	"time"

	"github.com/muster/muster/domain/internal/tagged"
)

// A new kind of constraint is a field, a row of constraintKinds and a strain, all here.
// The rules' checks, admission, the search, backfill and explain follow from those.

// A Constraint is a rule on one tag. Exactly one of the fields from Same to Level names that tag.
type Constraint struct {
	Name     string `yaml:"name,omitempty"`
	Same     string `yaml:"same,omitempty"`
	Overlap  string `yaml:"overlap,omitempty"`
	Distinct string `yaml:"distinct,omitempty"`
	Count    string `yaml:"count,omitempty"`
	Near     string `yaml:"near,omitempty"`
	Level    string `yaml:"level,omitempty"`

	Is  string    `yaml:"is,omitempty"`       // the value that Count counts
	Min *Schedule `yaml:"min,flow,omitempty"` // for Overlap nil stands for 1
	Max *Schedule `yaml:"max,flow,omitempty"`
	// Within is [WithinMatch] or empty, [WithinTeam], or a side's name: then the
	// rule holds in each team of that side, and Level holds between them.
	Within string `yaml:"within,omitempty"`
	// Until is the wait that ends the rule. At 0 it lasts.
	Until time.Duration `yaml:"until,omitempty" range:"0s,168h"`
	// Cost is the price of breaking the rule. At 0 it binds.
	Cost float64 `yaml:"cost,omitempty" range:"0,1e6"`
}

// A ConstraintKind is the way in which a constraint compares its tag.
type ConstraintKind string

// The kinds of constraint.
const (
	ConstraintSame     ConstraintKind = "same"
	ConstraintOverlap  ConstraintKind = "overlap"
	ConstraintDistinct ConstraintKind = "distinct"
	ConstraintCount    ConstraintKind = "count"
	ConstraintNear     ConstraintKind = "near"
	ConstraintLevel    ConstraintKind = "level"
)

// A kind is one row of all that there is to know of them.
type kind struct {
	name ConstraintKind
	tag  func(Constraint) string
	// keys are those that it takes of is, min and max. It needs is, and a bound, if it takes any.
	keys  []string
	reads tagType
	tagged.Rule
}

var constraintKinds = []kind{
	{
		ConstraintSame, func(c Constraint) string { return c.Same }, nil, oneValue,
		tagged.Rule{About: "{who} must have the same {tag}", Strain: strayFromMost, Divides: true},
	},
	{
		ConstraintOverlap, func(c Constraint) string { return c.Overlap }, []string{"min"}, someStrings,
		tagged.Rule{About: "{who} must share a choice of {tag}", Strain: shareTooFew, Least: 1},
	},
	{
		ConstraintDistinct, func(c Constraint) string { return c.Distinct }, nil, oneValue,
		tagged.Rule{About: "{who} must differ in {tag}", Strain: repeat, Supplies: enoughDiffer},
	},
	{
		ConstraintCount, func(c Constraint) string { return c.Count }, []string{"is", "min", "max"}, likeIs,
		tagged.Rule{About: "limits how many players have {tag} {is}", Strain: miscount, Supplies: enoughCount},
	},
	{
		ConstraintNear, func(c Constraint) string { return c.Near }, []string{"max"}, aNumber,
		tagged.Rule{About: "{who} must be close in {tag}", Strain: spread},
	},
	{
		ConstraintLevel, func(c Constraint) string { return c.Level }, []string{"max"}, aNumber,
		tagged.Rule{About: "the teams must be level in {tag}", Strain: tilt, Across: true},
	},
}

// strayFromMost counts those who differ from the majority, or from some player if there is none.
func strayFromMost(g *tagged.Group) (others float64) {
	key, lead := "", 0
	for _, p := range g.Players {
		if lead == 0 || p.Key == key {
			key, lead = p.Key, lead+1
		} else {
			lead--
		}
	}
	for _, p := range g.Players {
		if p.Key != key {
			others++
		}
	}
	return others
}

func shareTooFew(g *tagged.Group) float64 {
	missing := g.Min
	for _, value := range g.Players[0].Values {
		if missing > 0 && !slices.ContainsFunc(g.Players[1:], func(p tagged.Player) bool { return !p.Has(value) }) {
			missing--
		}
	}
	return float64(missing)
}

// repeat counts the players who repeat a value.
func repeat(g *tagged.Group) (repeats float64) {
	for i, a := range g.Players {
		for k := 0; k < len(g.Players) && !a.Settled; k++ {
			if b := g.Players[k]; (k < i || b.Settled) && b.Key == a.Key {
				repeats++
				break
			}
		}
	}
	return repeats
}

func enoughDiffer(g *tagged.Group, d tagged.Demand) bool {
	seen := map[string]int{}
	for i := 0; i < len(g.Players) && d.Seats > 0; i++ {
		if seen[g.Players[i].Key]++; seen[g.Players[i].Key] <= d.Scopes {
			d.Seats--
		}
	}
	return d.Seats == 0
}

func counted(g *tagged.Group) (n int) {
	for _, p := range g.Players {
		if p.Has(g.Is) {
			n++
		}
	}
	return n
}

func miscount(g *tagged.Group) float64 {
	have := counted(g)
	return max(float64(g.Min-have-g.Room), float64(have)-math.Floor(g.Max+tagged.Rounding), 0)
}

func enoughCount(g *tagged.Group, d tagged.Demand) bool {
	have, least := counted(g), g.Min
	if d.Full {
		least *= d.Scopes
	}
	return have >= least && float64(len(g.Players)-have)+float64(d.Scopes)*g.Max+tagged.Rounding >= float64(d.Seats)
}

func spread(g *tagged.Group) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range g.Players {
		low, high = min(low, p.Number), max(high, p.Number)
	}
	return tagged.Over(high-low, g.Max)
}

// tilt is spread for the teams' means.
func tilt(g *tagged.Group) float64 {
	low, high, sum, players := math.Inf(1), math.Inf(-1), 0.0, 0.0
	for i, p := range g.Players {
		if sum, players = sum+p.Number, players+1; i == len(g.Players)-1 || g.Players[i+1].Team != p.Team {
			low, high, sum, players = min(low, sum/players), max(high, sum/players), 0, 0
		}
	}
	return tagged.Over(high-low, g.Max)
}
