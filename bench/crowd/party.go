package crowd

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

const seed = 1

// A party is a solo player, or friends who always queue together.
type party struct {
	number int
	queue  string
	// keepsMMR is for a queue that may have stored none for a role or an unrated game, or could come to refuse theirs.
	keepsMMR bool
	players  []population.Player
	random   *rand.Rand
	tickets  int // so far

	mutex sync.Mutex
	// ticket is the latest, and over is closed once it has ended or its game has.
	ticket string
	over   chan struct{}
}

// profileFor makes players who bring out what a queue has. In the built-in one supports are scarce, as in real queues.
func profileFor(q *domain.Queue) population.Profile {
	profile := population.Default()
	profile.SkillCorrelation = 0.9
	if slices.Equal(q.RoleNames(), domain.DefaultQueue().Roles) {
		profile.PrimaryRoles = population.SupportAt(13)
	}
	if q.MaxParty > 2 {
		profile.Parties = []float64{70, 16, 8, 3, 3}
	}
	if q.RatingByRole {
		profile.RoleSets = []float64{5, 4, 1}
		profile.RoleMMRDeviation = 60
	}
	if q.Teams > 2 && len(q.Sites) == 0 && len(q.Regions) == 0 {
		profile = profile.In([]string{"EU"}) // a large lobby needs everyone
	}
	if q.Avoid != domain.DefaultQueue().Avoid {
		profile.Avoid.PlayersPct = 30
	}
	profile.Tags = map[string]population.Tag{}
	for _, c := range q.Constraints {
		if _, name := c.Kind(); recipeTags[name].Values != nil {
			profile.Tags[name] = recipeTags[name]
		}
	}
	return profile.For(q)
}

// newParties draws exactly so many players, less any whom the rules would never take.
func newParties(rules domain.Rules, players int) (parties []*party) {
	names := rules.Names()
	generators := make([]*population.Generator, len(names))
	for i, name := range names {
		generators[i] = population.NewGenerator(profileFor(rules.Queues[name]), rules.Queues[name], seed)
	}
	for drawn, number := 0, 1; drawn < players; number++ {
		p := &party{number: number, queue: names[number%len(names)], random: rand.New(rand.NewPCG(seed, uint64(number)))}
		q := rules.Queues[p.queue]
		startsShort := q.FewestPlayers() < q.MatchSeats()
		p.keepsMMR = q.Rating == domain.RatingNone || q.RatingByRole || q.MaxPartySpread != nil || startsShort
		p.players = generators[number%len(names)].Party()
		p.players = p.players[:min(len(p.players), players-drawn)]
		for i := range p.players {
			p.players[i].ID = handle(drawn)
			for n, id := range p.players[i].Avoid {
				other, _ := strconv.Atoi(strings.TrimPrefix(id, "p"))
				p.players[i].Avoid[n] = handle(other - 1)
			}
			drawn++
		}
		if _, err := rules.Normalise(p.request()); err == nil {
			parties = append(parties, p)
		}
	}
	return parties
}

// The lists' lengths share no factor, so that every pair comes up before any repeats.
var (
	adjectives = strings.Fields("Amber Brisk Cosy Dizzy Eager Fuzzy Giddy Hazy Icy Jolly Keen Lucky Misty Noble Odd " +
		"Plush Quick Rusty Salty Tiny Vivid Wily Zesty")
	animals = strings.Fields("Otter Yak Newt Lynx Moth Crab Heron Gecko Mole Ibis Koala Squid Toad Wren Bison Eel " +
		"Finch Llama Panda Shrew")
)

// handle is the nth player's id, such as AmberOtter1.
func handle(n int) string {
	return fmt.Sprint(adjectives[n%len(adjectives)], animals[n%len(animals)], 1+n/(len(adjectives)*len(animals)))
}

// request gives MMR only the first time. From then on the service's ratings count.
func (p *party) request() domain.TicketRequest {
	id := fmt.Sprintf("t%d-%d", p.number, p.tickets)
	ticket := domain.TicketRequest{ID: id, Queue: p.queue, Region: p.players[0].Region}
	for _, player := range p.players {
		member := player.Member()
		if p.tickets > 1 && !p.keepsMMR {
			member.MMR, member.RoleMMR = nil, nil
		}
		ticket.Players = append(ticket.Players, member)
	}
	return ticket
}

func (p *party) nextTicket() domain.TicketRequest {
	p.tickets++
	ticket := p.request()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ticket = ticket.ID
	p.over = make(chan struct{})
	return ticket
}

// await returns when the party is free to queue again.
func (p *party) await(ctx context.Context) {
	select {
	case <-p.over:
	case <-ctx.Done():
	}
}

// release frees the party if it is waiting on this ticket. Events may repeat, and so may this.
func (p *party) release(ticket string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if ticket == p.ticket {
		p.ticket = ""
		close(p.over)
	}
}
