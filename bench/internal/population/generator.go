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

const leastLatencyMS = 10

// skillScale is the gap in hidden skill at which the better team wins ten games for each one that it loses.
const skillScale = 400

// A Player is someone who queues. The matchmaker never sees their Skill.
type Player struct {
	ID, Region                 string
	MMR, Skill, LatencyMS      float64
	PrimaryRole, SecondaryRole string
}

// Member returns the player as a ticket lists them, with their MMR as it is now.
func (p Player) Member() domain.Player {
	return domain.Player{ID: p.ID, MMR: new(p.MMR), LatencyMS: p.LatencyMS, PrimaryRole: p.PrimaryRole, SecondaryRole: p.SecondaryRole}
}

// Wins draws whether a team of one mean skill beats a team of another.
func Wins(random *rand.Rand, skill, rival float64) bool {
	return random.Float64() < 1/(1+math.Pow(10, (rival-skill)/skillScale))
}

// A Generator draws players for one queue. It is for one goroutine.
type Generator struct {
	profile                Profile
	random                 *rand.Rand
	regions, first, second lottery
	parties                []float64
	players                int
}

// NewGenerator leaves out what the queue has no use for: roles if it has none, and parties that are too large.
func NewGenerator(p Profile, q *domain.Queue, seed uint64) *Generator {
	shares := map[string]float64{}
	for name, region := range p.Regions {
		shares[name] = region.Share
	}
	return &Generator{
		profile: p, random: rand.New(rand.NewPCG(seed, 1)),
		regions: newLottery(shares), first: roleLottery(p.PrimaryRoles, q), second: roleLottery(p.SecondaryRoles, q),
		parties: p.Parties[:min(len(p.Parties), q.MaxParty)],
	}
}

// Player draws the next player. Their ids are p1, p2 and so on.
func (g *Generator) Player() Player { return g.playerIn(g.regions.draw(g.random, ""), g.mmr()) }

// PartySize draws the size of a ticket.
func (g *Generator) PartySize() int { return 1 + max(0, weighted(g.random, g.parties, -1)) }

// Party draws the players of one ticket: a leader, and friends from their region.
func (g *Generator) Party() []Player {
	party := []Player{g.Player()}
	for size, leader := g.PartySize(), party[0]; len(party) < size; {
		party = append(party, g.playerIn(leader.Region, g.clamp(leader.MMR+g.profile.PartyMMRDeviation*g.random.NormFloat64())))
	}
	return party
}

func (g *Generator) playerIn(region string, mmr float64) Player {
	g.players++
	home, tie, centre := g.profile.Regions[region], g.profile.SkillCorrelation, g.profile.MMR.centre()
	p := Player{
		ID: "p" + strconv.Itoa(g.players), Region: region, MMR: mmr,
		Skill:       centre + tie*(mmr-centre) + math.Sqrt(1-tie*tie)*(g.mmr()-centre),
		LatencyMS:   tenths(home.LatencyMS + home.LatencyDeviationMS*g.random.NormFloat64()),
		PrimaryRole: g.first.draw(g.random, ""),
	}
	p.LatencyMS = min(max(p.LatencyMS, min(leastLatencyMS, home.LatencyMS)), domain.MaxLatencyMS)
	if 100*g.random.Float64() < g.profile.SecondaryRolePct && p.PrimaryRole != domain.RoleFill {
		p.SecondaryRole = g.second.draw(g.random, p.PrimaryRole)
	}
	return p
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

// A lottery draws names by weight.
type lottery struct {
	names   []string
	weights []float64
}

func newLottery(shares map[string]float64) lottery {
	l := lottery{names: slices.Sorted(maps.Keys(shares))}
	for _, name := range l.names {
		l.weights = append(l.weights, shares[name])
	}
	return l
}

func roleLottery(shares map[string]float64, q *domain.Queue) lottery {
	if len(shares) == 0 || len(q.Roles) == 0 {
		shares = map[string]float64{}
		for _, role := range q.Roles {
			shares[role]++
		}
	}
	return newLottery(shares)
}

// draw returns a name other than except, or "" if there is none.
func (l lottery) draw(random *rand.Rand, except string) string {
	if i := weighted(random, l.weights, slices.Index(l.names, except)); i >= 0 {
		return l.names[i]
	}
	return ""
}

// weighted draws an index other than except, or -1 if none has any weight.
func weighted(random *rand.Rand, weights []float64, except int) int {
	total, drawn := 0.0, -1
	for i, weight := range weights {
		if i != except {
			total += weight
		}
	}
	left := total * random.Float64()
	for i := 0; i < len(weights) && left >= 0; i++ {
		if i != except && weights[i] > 0 {
			drawn, left = i, left-weights[i]
		}
	}
	return drawn
}
