package domain

import (
	"time"

	"github.com/muster/muster/domain/internal/tagged"
)

// A Constraint is a rule on one tag, or an expression. Exactly one of the fields from Same to Check is set.
type Constraint struct {
	Name     string `yaml:"name,omitempty"`
	Same     string `yaml:"same,omitempty"`
	Overlap  string `yaml:"overlap,omitempty"`
	Distinct string `yaml:"distinct,omitempty"`
	Count    string `yaml:"count,omitempty"`
	Near     string `yaml:"near,omitempty"`
	Level    string `yaml:"level,omitempty"`
	// These are expressions that must be true of each player, of every two, and of a whole line-up.
	Each  string `yaml:"each,omitempty"`
	Pair  string `yaml:"pair,omitempty"`
	Check string `yaml:"check,omitempty"`

	// Between says which two players a Pair is about. Empty is [BetweenAll].
	Between string `yaml:"between,omitempty" oneof:"all,opponents,teammates"`

	Is  string    `yaml:"is,omitempty"`       // the value that Count counts
	Min *Schedule `yaml:"min,flow,omitempty"` // for Overlap nil stands for 1
	Max *Schedule `yaml:"max,flow,omitempty"`
	// These three say how Overlap chooses a value. An empty Choose is [ChooseFirst], and a weight that is not given is 1.
	Choose    string             `yaml:"choose,omitempty" oneof:"first,random"`
	Weights   map[string]float64 `yaml:"weights,flow,omitempty"`
	AvoidLast int                `yaml:"avoid_last,omitempty" range:"0,100"`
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
	ConstraintEach     ConstraintKind = "each"
	ConstraintPair     ConstraintKind = "pair"
	ConstraintCheck    ConstraintKind = "check"
)

// A kind is what the rules' checks and admission know of one. What it means to the search is in domain/search.
type kind struct {
	name ConstraintKind
	// tag returns the name of its tag, or its expression.
	tag func(Constraint) string
	// about completes "the rule that …" in a player's words. {who}, {tag} and {is} are filled in.
	about string
	// keys are those that it takes of is, min and max. It needs is, and a bound, if it takes any.
	keys  []string
	reads tagType
	// least stands in for a min that is not given.
	least int
	// brokenBy reports whether a party breaks it alone. It is nil for an expression, and a kind that compares teams.
	brokenBy func(*loneParty) bool
}

// A loneParty is the tags of a party's players, and a constraint's terms at their loosest.
type loneParty struct {
	tagged.Counter
	tags []*tagged.Tag
	room int // seats beside them
	is   tagged.Word
	min  int
	max  float64
}

var constraintKinds = []kind{
	{
		name: ConstraintSame, tag: func(c Constraint) string { return c.Same },
		about: "{who} must have the same {tag}", reads: oneValue,
		brokenBy: func(p *loneParty) bool { return p.Strays(p.tags) > 0 },
	},
	{
		name: ConstraintOverlap, tag: func(c Constraint) string { return c.Overlap },
		about: "{who} must share a choice of {tag}", keys: []string{"min"}, reads: someStrings, least: 1,
		brokenBy: func(p *loneParty) bool { return p.Unshared(p.tags, p.min) > 0 },
	},
	{
		name: ConstraintDistinct, tag: func(c Constraint) string { return c.Distinct },
		about: "{who} must differ in {tag}", reads: oneValue,
		brokenBy: func(p *loneParty) bool { return p.Repeats(p.tags, 1) > 0 },
	},
	{
		name: ConstraintCount, tag: func(c Constraint) string { return c.Count },
		about: "limits how many players have {tag} {is}", keys: []string{"is", "min", "max"}, reads: likeIs,
		brokenBy: func(p *loneParty) bool { return tagged.Miscount(tagged.Having(p.tags, p.is), p.room, p.min, p.max) > 0 },
	},
	{
		name: ConstraintNear, tag: func(c Constraint) string { return c.Near },
		about: "{who} must be close in {tag}", keys: []string{"max"}, reads: aNumber,
		brokenBy: func(p *loneParty) bool { return tagged.Scatter(tagged.AppendNumbers(nil, p.tags), p.max) > 0 },
	},
	{
		name: ConstraintLevel, tag: func(c Constraint) string { return c.Level },
		about: "the teams must be level in {tag}", keys: []string{"max"}, reads: aNumber,
	},
	{
		name: ConstraintEach, tag: func(c Constraint) string { return c.Each },
		about: "says who may play", reads: byExpression,
	},
	{
		name: ConstraintPair, tag: func(c Constraint) string { return c.Pair },
		about: "says who may meet whom", reads: byExpression,
	},
	{
		name: ConstraintCheck, tag: func(c Constraint) string { return c.Check },
		about: "says which players make a match", reads: byExpression,
	},
}

func (k *kind) comparesTeams() bool { return k.brokenBy == nil && k.reads != byExpression }
