package load

import (
	"cmp"
	"encoding/json"
	"strconv"
	"sync"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// A crowd makes up tickets, and remembers how each was answered.
type crowd struct {
	// prefix keeps the ids of a run's tickets, and of its new players, apart from those of earlier runs.
	prefix, queue string
	rules         domain.Rules
	// pool has the ratings of the regulars. It is empty if the queue is unrated.
	pool string

	mu       sync.Mutex
	players  *population.Generator
	regulars *regulars // nil if every player is new
	sent     int
	statuses map[string]int
}

func newCrowd(o Options) (*crowd, error) {
	name, q, err := o.Rules.Queue(o.Queue)
	if err != nil {
		return nil, err
	}
	if o.Results && q.ReadyCheck > 0 {
		return nil, domain.ErrInvalid.Errorf("results need a queue with no ready_check, since nobody would answer it")
	}
	c := &crowd{
		prefix: "load-" + strconv.FormatInt(time.Now().UnixMilli(), 36) + "-", queue: name, rules: o.Rules,
		players: population.NewGenerator(population.Default().For(q), q, o.Seed), statuses: map[string]int{},
	}
	if q.Rating != domain.RatingNone {
		c.pool = cmp.Or(q.RatingPool, name)
	}
	if o.Players > 0 {
		c.regulars = newRegulars(o.Players, o.Seed, c.admissibleParty)
	}
	return c, nil
}

// next returns a ticket to send.
func (c *crowd) next() (id string, body []byte) {
	c.mu.Lock()
	c.sent++
	id = c.prefix + "t" + strconv.Itoa(c.sent)
	t := c.nextParty()
	c.mu.Unlock()
	t.ID = id
	body, _ = json.Marshal(t) // its numbers are finite
	return id, body
}

// nextParty leaves it to the service to look up the ratings that it has.
func (c *crowd) nextParty() domain.TicketRequest {
	if c.regulars == nil {
		return c.request(c.admissibleParty())
	}
	t := c.request(c.regulars.next())
	if c.pool != "" {
		for i := range t.Players {
			t.Players[i].MMR, t.Players[i].RoleMMR = nil, nil
		}
	}
	return t
}

// admissibleParty draws new players, and passes over the odd party that the rules refuse, as for its pings.
// If they refuse all, the service says why.
func (c *crowd) admissibleParty() (party []population.Player) {
	const tries = 100
	for range tries {
		party = c.players.Party()
		for i := range party {
			party[i].ID = c.prefix + party[i].ID
		}
		if _, err := c.rules.Normalise(c.request(party)); err == nil {
			break
		}
	}
	return party
}

func (c *crowd) request(party []population.Player) domain.TicketRequest {
	t := domain.TicketRequest{Queue: c.queue, Region: party[0].Region}
	for _, p := range party {
		t.Players = append(t.Players, p.Member())
	}
	return t
}

func (c *crowd) answered(id string, status int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.statuses[id] = status
}
