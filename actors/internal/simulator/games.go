package simulator

import (
	"fmt"
	"maps"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// What holds in every game under all rules, so that the model need not know which were in force.
const leastCooldown = 3 * time.Second

// timeouts differ, so that a ticket in several queues may leave one before another.
var timeouts = map[string]time.Duration{
	duel: 90 * time.Second, squad: 90 * time.Second, "royale": 70 * time.Second, "coop": 15 * time.Second,
}

// A game is a queue, and the rules that it may have.
type game struct {
	name    string
	regions []string
	sites   []string
	roles   []string
	party   int
	// A run begins under one of the first two variants.
	variants []*domain.Queue
}

const (
	// duel is the game in which any two who have waited a while must meet.
	duel = "duel"
	// squad is the one with constraints.
	squad = "squad"
	// commonRegion is one that every game has.
	commonRegion = "EU"
)

var games = []game{
	{name: duel, regions: []string{"EU", "NA"}, party: 1, variants: variants(duel,
		"regions: [EU, NA], team_size: 1, max_party: 1, sides: [white, black], "+
			"cooldown: {first: 3s, max: 10s, leavers: true}",
		"ready_check: 4s, rematch: {last: 2, until: 10s}",
		"rating: openskill, backfill: {auto: 5s}",
		"ready_check: 2s, open: false",
		"rating: none, ready_check: 4s",
	)},
	{name: squad, regions: []string{commonRegion}, party: 2,
		sites: []string{"iad", "fra", "nrt"}, roles: []string{"tank", "dps", "sup"}, variants: variants(squad,
			"rating: openskill, cooldown: {ladder: [3s, 6s], this_queue: true}, "+
				"constraints: [{same: version}, {distinct: hero, within: team}]",
			"roles: [tank, dps, sup], sites: [iad, fra, nrt], ready_check: 5s, rating_by_role: true, "+
				"min_team_size: {steps: {0s: 3, 10s: 2}}, backfill: {auto: 15s}",
			"roles: [tank, dps, sup], sites: ['*'], rematch: {last: 1, max_shared: 4}",
			"roles: [tank, dps, sup], sites: [iad, fra], max_party: 1, ready_check: 3s",
			"roles: [tank, dps, dps, sup], sites: [iad, fra, nrt], relax_by: newest",
			"roles: [sup, dps, dps], sites: [iad, fra, nrt]",
		)},
	{name: "royale", regions: []string{"EU"}, party: 2, variants: variants("royale",
		"regions: [EU], team_size: 2, rating: openskill, cooldown: {first: 3s, max: 5s}, "+
			"credit: {mmr_unit: 150, gap_unit: 50, uneven_parties: 0}",
		"teams: 10, ready_check: 6s, min_teams: {steps: {0s: 10, 15s: 4}}, "+
			"min_team_size: {steps: {0s: 2, 15s: 1}}, backfill: {auto: 20s}, rate_uneven: true",
		"teams: 10, min_teams: {steps: {0s: 10, 4s: 3}}, backfill: {auto: 10s}",
		"teams: 9, ready_check: 6s",
		"teams: 4, ready_check: 3s, rating_pool: duel",
	)},
	{name: "coop", regions: []string{"EU"}, party: 3, variants: variants("coop",
		"regions: [EU], cooldown: {first: 3s, max: 10s, leavers: true}",
		"teams: 1, team_size: 4, max_party: 3, min_team_size: {steps: {0s: 4, 2s: 1}}, "+
			"backfill: {auto: 20s}, refuse_in_match: true, ready_check: 3s",
		"teams: 2, team_size: 3, max_party: 3, min_team_size: {steps: {0s: 3, 3s: 1}}, "+
			"backfill: {auto: 20s}, rate_uneven: true",
		"teams: 1, team_size: 3, max_party: 1, search: narrowing",
	)},
}

func variants(name, common string, own ...string) (queues []*domain.Queue) {
	for _, keys := range own {
		rules, err := domain.ParseRules(fmt.Appendf(nil,
			"queues: {%s: {timeout: %v, patience: 2s, mmr_window: {start: 200, per_second: 100, max: 3000}, %s, %s}}",
			name, timeouts[name], common, keys))
		if err != nil {
			panic(err)
		}
		queues = append(queues, rules.Queues[name])
	}
	return queues
}

// An edition is one version of the rules.
type edition struct {
	domain.Rules
	version int
}

// with returns the next edition. The variant after a game's last removes it.
func (e edition) with(g *game, variant int) edition {
	queues := map[string]*domain.Queue{}
	maps.Copy(queues, e.Queues)
	delete(queues, g.name)
	if variant < len(g.variants) {
		queues[g.name] = g.variants[variant]
	}
	return edition{domain.Rules{Queues: queues}, e.version + 1}
}

func (w *world) keys() (keys []store.Key) {
	for _, g := range w.games {
		for _, region := range g.regions {
			keys = append(keys, store.KeyOf(g.name, region))
		}
	}
	return keys
}

func (w *world) gameOf(key store.Key) *game {
	for _, g := range w.games {
		if g.name == key.Queue {
			return g
		}
	}
	return nil
}

// site returns any of the game's, or the nameless one of a game that has none.
func (g *game) site(w *world) string {
	if g.sites == nil {
		return ""
	}
	return pick(w, g.sites)
}

// player makes up what one brings to a ticket for some games.
func (w *world) player(id string, games []*game) domain.Player {
	p := domain.Player{ID: id, LatencyMS: 30}
	if w.chance(0.5) { // or else the stored rating counts
		p.MMR = new(float64(1400 + w.rand.IntN(200)))
	}
	for _, g := range games {
		g.equip(w, &p)
	}
	return p
}

func (g *game) equip(w *world, p *domain.Player) {
	if g.roles != nil {
		p.PrimaryRole = pick(w, g.roles)
		p.Tags = map[string]domain.Tag{
			"version": {Values: []string{pick(w, []string{"1", "1", "1", "1", "2"})}},
			"hero":    {Values: []string{fmt.Sprint("h", w.rand.IntN(8))}},
		}
	}
	if g.sites != nil {
		p.Pings = map[string]float64{}
		for range 4 {
			p.Pings[g.site(w)] = float64(20 + w.rand.IntN(30))
		}
	}
}
