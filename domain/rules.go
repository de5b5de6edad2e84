package domain

import (
	"maps"
	"slices"
	"time"
)

// Rules are the queues that an engine runs. Get them from [DefaultRules] or
// [ParseRules]; docs/rules.md describes every key.
type Rules struct {
	Queues map[string]*Queue `yaml:"queues"`
}

// A Queue is the rules of one kind of game. Start a new one from [DefaultQueue].
type Queue struct {
	// Open is false while the queue drains. Nil stands for true: see [Queue.Closed].
	Open *bool `yaml:"open,omitempty"`

	// Teams counts every team of a full match, those of Sides too.
	Teams int `yaml:"teams" range:"1,200"`
	// Roles has one name a seat. A queue without roles has TeamSize instead.
	Roles    []string `yaml:"roles,flow,omitempty"`
	TeamSize int      `yaml:"team_size,omitempty" range:"0,200"`
	Sides    []Side   `yaml:"sides,omitempty"`
	MaxParty int      `yaml:"max_party" range:"1,16"`
	// These let a match start short. Nil stands for the full number, or for no bound.
	MinTeams    *Schedule `yaml:"min_teams,flow,omitempty"`
	MinTeamSize *Schedule `yaml:"min_team_size,flow,omitempty"`
	MinPlayers  *Schedule `yaml:"min_players,flow,omitempty"`
	MaxSizeGap  *int      `yaml:"max_size_gap,omitempty" range:"0,200"`

	Regions []string `yaml:"regions,flow"`
	// Sites are where a match can be played. The one name [AnySite] allows any.
	Sites         []string `yaml:"sites,flow,omitempty"`
	ExtraPing     Schedule `yaml:"extra_ping,flow"`
	MaxPing       Schedule `yaml:"max_ping,flow"`
	MMRWindow     Window   `yaml:"mmr_window,flow"`
	LatencyWindow Window   `yaml:"latency_window,flow"`
	MutualWindows bool     `yaml:"mutual_windows"`
	Autofill      bool     `yaml:"autofill"`

	// These bound unfairness. Nil is no limit.
	MaxTeamGap         *Schedule `yaml:"max_team_gap,flow,omitempty"`
	MaxLaneGap         *Schedule `yaml:"max_lane_gap,flow,omitempty"`
	MaxPartyDifference *Schedule `yaml:"max_party_difference,flow,omitempty"`
	MaxPartySpread     *float64  `yaml:"max_party_spread,omitempty" range:"0,1e9"`
	RelaxBy            RelaxBy   `yaml:"relax_by,omitempty" oneof:"oldest,newest"`

	// Tags stand for those that neither a player nor their ticket has.
	Tags map[string]Tag `yaml:"tags,flow,omitempty"`
	// ExactTags names those whose values keep their letter case.
	ExactTags   []string     `yaml:"exact_tags,flow,omitempty"`
	PartyTags   []PartyTag   `yaml:"party_tags,omitempty"`
	Constraints []Constraint `yaml:"constraints,omitempty"`
	Avoid       AvoidRules   `yaml:"avoid,flow"`
	Rematch     RematchRules `yaml:"rematch,flow"`

	Backfill BackfillRules `yaml:"backfill,flow,omitempty"`
	// RefuseInMatch keeps out a player who is still seated in a ready match.
	RefuseInMatch bool `yaml:"refuse_in_match"`
	// Show lists the parts of a ticket that its players' tokens see besides: [ShowMMR], [ShowTags] and [ShowData].
	Show []string `yaml:"show,flow,omitempty"`

	Search     Search        `yaml:"search" oneof:"credit,classic,narrowing"`
	Patience   time.Duration `yaml:"patience" range:"1ms,24h"`
	Tick       time.Duration `yaml:"tick" range:"10ms,1h"`
	Timeout    time.Duration `yaml:"timeout" range:"10ms,168h"`
	ReadyCheck time.Duration `yaml:"ready_check" range:"0s,1h"`
	// Rating is empty if the choice is left to the pool: see [Queue.Model].
	Rating       RatingModel `yaml:"rating,omitempty" oneof:"adaptive,elo,openskill,none"`
	RatingPool   string      `yaml:"rating_pool"`
	RatingByRole bool        `yaml:"rating_by_role"`
	RateUneven   bool        `yaml:"rate_uneven"`
	StartMMR     float64     `yaml:"start_mmr" range:"0,5000"`
	Layout       Layout      `yaml:"layout" oneof:"single,grid,quadtree,merged"`

	// These describe the ladder of the queue's pool.
	PlacementGames int     `yaml:"placement_games" range:"0,1000"`
	Tiers          []Tier  `yaml:"tiers,flow,omitempty"`
	DemotionMargin float64 `yaml:"demotion_margin" range:"0,5000"`

	Bands      BandRules       `yaml:"bands"`
	Cooldown   CooldownRules   `yaml:"cooldown,flow"`
	Protection ProtectionRules `yaml:"protection,flow"`
	Credit     CreditRules     `yaml:"credit"`
	Classic    ClassicRules    `yaml:"classic"`
	Narrowing  NarrowingRules  `yaml:"narrowing,flow"`
	Elo        EloRules        `yaml:"elo,flow"`
	OpenSkill  OpenSkillRules  `yaml:"openskill,flow"`
}

// Closed reports whether the queue takes no new tickets.
func (q *Queue) Closed() bool { return q.Open != nil && !*q.Open }

// BackfillRules say for how long a short match offers its open seats by itself. At 0 it does not.
type BackfillRules struct {
	Auto time.Duration `yaml:"auto" range:"0s,24h"`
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
	RatingAdaptive  RatingModel = "adaptive"
	RatingElo       RatingModel = "elo"
	RatingOpenSkill RatingModel = "openskill"
	RatingNone      RatingModel = "none"
)

// Names lists the queues in alphabetical order.
func (r Rules) Names() []string { return slices.Sorted(maps.Keys(r.Queues)) }

// Clone returns a copy that shares nothing with r.
func (r Rules) Clone() Rules { return deepCopy(r) }
