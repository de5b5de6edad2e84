package domain

import (
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Rules are the queues that an engine runs. Get them from [DefaultRules] or
// [ParseRules]; docs/rules.md describes every key.
type Rules struct {
	Queues map[string]*Queue `yaml:"queues"`
}

// A Queue is the rules of one kind of game. Start a new one from [DefaultQueue].
type Queue struct {
	Teams int `yaml:"teams" range:"1,2"`
	// Roles has one name a seat. A queue without roles has TeamSize instead.
	Roles         []string      `yaml:"roles,flow,omitempty"`
	TeamSize      int           `yaml:"team_size,omitempty" range:"0,8"`
	MaxParty      int           `yaml:"max_party" range:"1,8"`
	Regions       []string      `yaml:"regions,flow"`
	MMRWindow     Window        `yaml:"mmr_window,flow"`
	LatencyWindow Window        `yaml:"latency_window,flow"`
	MutualWindows bool          `yaml:"mutual_windows"`
	Autofill      bool          `yaml:"autofill"`
	Search        Search        `yaml:"search" oneof:"credit,classic,narrowing"`
	Patience      time.Duration `yaml:"patience" range:"1ms,24h"`
	Tick          time.Duration `yaml:"tick" range:"10ms,1h"`
	Timeout       time.Duration `yaml:"timeout" range:"10ms,168h"`
	ReadyCheck    time.Duration `yaml:"ready_check" range:"0s,1h"`
	Rating        RatingModel   `yaml:"rating" oneof:"elo,openskill,none"`
	RatingPool    string        `yaml:"rating_pool"`
	StartMMR      float64       `yaml:"start_mmr" range:"0,5000"`
	Layout        Layout        `yaml:"layout" oneof:"single,grid,quadtree,merged"`

	Bands      BandRules       `yaml:"bands"`
	Cooldown   CooldownRules   `yaml:"cooldown,flow"`
	Protection ProtectionRules `yaml:"protection,flow"`
	Credit     CreditRules     `yaml:"credit"`
	Classic    ClassicRules    `yaml:"classic"`
	Narrowing  NarrowingRules  `yaml:"narrowing,flow"`
	Elo        EloRules        `yaml:"elo,flow"`
	OpenSkill  OpenSkillRules  `yaml:"openskill,flow"`
}

// A Search is a way of finding matches.
type Search string

// The searches.
const (
	SearchCredit    Search = "credit"
	SearchClassic   Search = "classic"
	SearchNarrowing Search = "narrowing"
)

// A Layout is a way of sharing a region's plane among bands. It decides who is
// told of a change, never what is matched.
type Layout string

// The layouts.
const (
	LayoutSingle   Layout = "single"
	LayoutGrid     Layout = "grid"
	LayoutQuadtree Layout = "quadtree"
	LayoutMerged   Layout = "merged"
)

// A RatingModel is a way of learning from results.
type RatingModel string

// The rating models.
const (
	RatingElo       RatingModel = "elo"
	RatingOpenSkill RatingModel = "openskill"
	RatingNone      RatingModel = "none"
)

// A Window is a half-width that grows while a ticket waits.
type Window struct {
	Start     float64 `yaml:"start" range:"0,1e9"`
	PerSecond float64 `yaml:"per_second" range:"0,1e9"`
	Max       float64 `yaml:"max" range:"0,1e9"`
}

// After returns the half-width after a wait of so many seconds.
func (w Window) After(waitS float64) float64 { return min(w.Start+w.PerSecond*waitS, w.Max) }

// Seats is the size of one team.
func (q *Queue) Seats() int { return max(len(q.Roles), q.TeamSize) }

// Names lists the queues in alphabetical order.
func (r Rules) Names() []string { return slices.Sorted(maps.Keys(r.Queues)) }

// Clone returns a copy that shares nothing with r.
func (r Rules) Clone() Rules {
	clone := Rules{Queues: make(map[string]*Queue, len(r.Queues))}
	for name, q := range r.Queues {
		if clone.Queues[name] = q; q != nil {
			c := *q
			c.Roles, c.Regions = slices.Clone(q.Roles), slices.Clone(q.Regions)
			c.Bands.Ranges = maps.Clone(q.Bands.Ranges)
			clone.Queues[name] = &c
		}
	}
	return clone
}

// sameName compares role, region and queue names, which ignore letter case and outer spaces.
func sameName(a, b string) bool { return strings.EqualFold(plain(a), plain(b)) }

// plain trims a name, and evens out the ways in which Unicode can write one letter.
func plain(name string) string {
	if isWord(name) {
		return name
	}
	return norm.NFKC.String(strings.TrimSpace(name))
}

// isWord reports whether a name is all visible ASCII, as nearly every one is.
func isWord(name string) bool {
	for i := range len(name) {
		if name[i] <= ' ' || name[i] > '~' {
			return false
		}
	}
	return name != ""
}

// spelling returns the one of names that matches name.
func spelling(names []string, name string) (string, bool) {
	if i := slices.Index(names, name); i >= 0 {
		return names[i], true
	}
	if i := slices.IndexFunc(names, func(n string) bool { return sameName(n, name) }); i >= 0 {
		return names[i], true
	}
	return "", false
}
