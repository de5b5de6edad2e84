package population

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/muster/muster/domain"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	leastLatencyMS = 10
	// FriendTries is how many players are tried for a place in a party, until one makes a ticket that the rules take.
	FriendTries = 8
)

// A Generator draws players for one queue. It is for one goroutine.
type Generator struct {
	profile Profile
	queue   *domain.Queue
	random  *rand.Rand
	// extras draws pings, tags and lists, so that the players are otherwise the same with and without them.
	extras                         *rand.Rand
	regions, cities, first, second lottery
	routes                         map[string]map[string]float64 // by city and site
	tags                           []tagger
	parties                        []float64
	players                        int
}

// NewGenerator takes a profile that suits the queue, as from [Profile.For]. It leaves out
// what the queue has no use for: roles or sites if it has none, and parties that are too large.
func NewGenerator(p Profile, q *domain.Queue, seed uint64) *Generator {
	g := &Generator{
		profile: p,
		queue:   q,
		random:  rand.New(rand.NewPCG(seed, 1)),
		extras:  rand.New(rand.NewPCG(seed, 6)),
		routes:  map[string]map[string]float64{},
		first:   roleLottery(p.PrimaryRoles, q),
		second:  roleLottery(p.SecondaryRoles, q),
		parties: p.Parties[:min(len(p.Parties), q.MaxParty)],
	}
	regions, cities := map[string]float64{}, map[string]float64{}
	for name, region := range p.Regions {
		regions[name] = region.Share
	}
	for name, city := range p.Cities {
		cities[name] = city.Share
		g.routes[name] = city.routes(name, p.Sites)
	}
	g.regions, g.cities = newLottery(regions), newLottery(cities)
	for _, name := range slices.Sorted(maps.Keys(p.Tags)) {
		g.tags = append(g.tags, tagger{p.Tags[name], name, newLottery(p.Tags[name].Values)})
	}
	return g
}

func idOf(number int) string { return "p" + strconv.Itoa(number) }

// Player draws the next player. Their ids are p1, p2 and so on.
func (g *Generator) Player() Player {
	home := Home{Region: g.regions.draw(g.random, "")}
	if len(g.queue.Sites) > 0 {
		home.City = g.cities.draw(g.extras, "")
	}
	return g.playerIn(home, g.mmr())
}

// PartySize draws the size of a ticket.
func (g *Generator) PartySize() int { return 1 + max(0, weighted(g.random, g.parties, -1)) }

// Party draws the players of one ticket: a leader, and friends from their home.
func (g *Generator) Party() []Player {
	leader := g.Player()
	party := []Player{leader}
	size := g.PartySize()
	refused := 0 // in a row
	for len(party) < size && refused < FriendTries {
		friend := g.playerIn(leader.Home, g.clamp(leader.MMR+g.profile.PartyMMRDeviation*g.random.NormFloat64()))
		g.shareTags(&friend, leader)
		if g.GetAlong(append(party, friend)) {
			party = append(party, friend)
			refused = 0
		} else {
			refused++
			g.players--
		}
	}
	return party
}

// GetAlong reports whether the rules have nothing against these players as a party. It
// leaves out where they play from, so that a change of sites or ranges changes no party.
func (g *Generator) GetAlong(party []Player) bool {
	q := *g.queue
	q.Regions, q.Sites, q.Bands.Ranges = nil, nil, nil
	t := domain.TicketRequest{Region: domain.GlobalRegion}
	for _, p := range party {
		p.Pings = nil
		t.Players = append(t.Players, p.Member())
	}
	_, err := q.Renormalise(t)
	return err == nil
}

func (g *Generator) playerIn(home Home, mmr float64) Player {
	g.players++
	region := g.profile.Regions[home.Region]
	tie := g.profile.SkillCorrelation
	centre := g.profile.MMR.centre()
	p := Player{
		ID: idOf(g.players), Home: home, MMR: mmr,
		Skill:     centre + tie*(mmr-centre) + math.Sqrt(1-tie*tie)*(g.mmr()-centre),
		LatencyMS: tenths(region.LatencyMS + region.LatencyDeviationMS*g.random.NormFloat64()),
	}
	p.LatencyMS = min(max(p.LatencyMS, min(leastLatencyMS, region.LatencyMS)), domain.MaxLatencyMS)
	g.drawRoles(&p)
	if len(g.queue.Sites) > 0 {
		g.drawPings(&p)
	}
	if len(g.tags) > 0 {
		g.drawTags(&p)
	}
	if g.profile.Avoid.PlayersPct > 0 {
		p.Avoid = g.drawAvoid()
	}
	return p
}

func (g *Generator) drawRoles(p *Player) {
	p.PrimaryRole = g.first.draw(g.random, "")
	if 100*g.random.Float64() < g.profile.SecondaryRolePct && p.PrimaryRole != domain.RoleFill {
		p.SecondaryRole = g.second.draw(g.random, p.PrimaryRole)
	}
	if p.PrimaryRole == "" {
		return
	}
	if sets := g.profile.RoleSets; len(sets) > 0 {
		p.PrimaryRole, p.SecondaryRole = "", ""
		p.Roles = g.first.drawSome(g.random, 1+weighted(g.random, sets, -1))
	}
	if g.queue.RatingByRole || g.profile.RoleMMRDeviation > 0 {
		p.RoleOffsets = map[string]float64{}
		for _, role := range g.queue.RoleNames() {
			p.RoleOffsets[role] = tenths(g.profile.RoleMMRDeviation * g.extras.NormFloat64())
		}
	}
}

func (g *Generator) mmr() float64 {
	d := g.profile.MMR
	if d.Shape == "beta" {
		return g.clamp(d.Min + (d.Max-d.Min)*distuv.Beta{Alpha: d.Alpha, Beta: d.Beta, Src: g.random}.Rand())
	}
	return g.clamp(d.Mean + d.Deviation*g.random.NormFloat64())
}

func (g *Generator) clamp(mmr float64) float64 {
	return min(max(tenths(mmr), g.profile.MMR.Min), g.profile.MMR.Max)
}

func (d Distribution) centre() float64 {
	if d.Shape == "beta" {
		return d.Min + (d.Max-d.Min)*d.Alpha/(d.Alpha+d.Beta)
	}
	return d.Mean
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }
