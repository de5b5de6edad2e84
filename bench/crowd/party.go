package crowd

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

const seed = 1

// A party is a solo player, or friends who always queue together.
type party struct {
	number  int
	players []population.Player
	random  *rand.Rand
	tickets int // so far

	mutex sync.Mutex
	// ticket is the latest, and over is closed once it has ended or its game has.
	ticket string
	over   chan struct{}
}

// newParties draws exactly so many players, among whom supports are scarce, as in real queues.
func newParties(players int) (parties []*party) {
	profile := population.Default()
	profile.PrimaryRoles, profile.SkillCorrelation = population.SupportAt(13), 0.9
	generator := population.NewGenerator(profile, domain.DefaultQueue(), seed)
	for drawn := 0; drawn < players; {
		members := generator.Party()
		members = members[:min(len(members), players-drawn)]
		for i := range members {
			members[i].ID = handle(drawn)
			drawn++
		}
		number := len(parties) + 1
		parties = append(parties, &party{number: number, players: members, random: rand.New(rand.NewPCG(seed, uint64(number)))})
	}
	return parties
}

// The lists' lengths share no factor, so that every pair comes up before any repeats.
var (
	adjectives = strings.Fields("Amber Brisk Cosy Dizzy Eager Fuzzy Giddy Hazy Icy Jolly Keen Lucky Misty Noble Odd Plush Quick Rusty Salty Tiny Vivid Wily Zesty")
	animals    = strings.Fields("Otter Yak Newt Lynx Moth Crab Heron Gecko Mole Ibis Koala Squid Toad Wren Bison Eel Finch Llama Panda Shrew")
)

// handle is the nth player's id, such as AmberOtter1.
func handle(n int) string {
	return fmt.Sprint(adjectives[n%len(adjectives)], animals[n%len(animals)], 1+n/(len(adjectives)*len(animals)))
}

// nextTicket gives MMR only the first time. From then on the service's ratings count.
func (p *party) nextTicket() domain.TicketRequest {
	p.tickets++
	ticket := domain.TicketRequest{ID: fmt.Sprintf("t%d-%d", p.number, p.tickets), Region: p.players[0].Region}
	for _, player := range p.players {
		member := player.Member()
		if p.tickets > 1 {
			member.MMR = nil
		}
		ticket.Players = append(ticket.Players, member)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ticket, p.over = ticket.ID, make(chan struct{})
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
