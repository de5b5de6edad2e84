package search_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

var moreSeeds = flag.Int("seeds", 1, "run the property tests on so many times their seeds")

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// paidUp are the keys of a queue in which the first tick's wait pays for any line-up.
const paidUp = "patience: 1ms, credit: {exponent: 2}, "

// wide are the keys of a queue whose windows shut nobody out.
const wide = "mmr_window: 5000, latency_window: 1000, "

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// forSeeds runs a property once a seed, and stops at the third that fails.
func forSeeds(t *testing.T, seeds int, property func(r *rand.Rand) error) {
	t.Helper()
	if testing.Short() {
		seeds = (seeds + 9) / 10
	}
	for seed, failures := 0, 0; seed < seeds**moreSeeds && failures < 3; seed++ {
		if err := property(rand.New(rand.NewPCG(uint64(seed), 0))); err != nil {
			t.Errorf("seed %d: %v", seed, err)
			failures++
		}
	}
}

// A ticket is one that was admitted, with what the referee reads of it.
type ticket struct {
	*domain.Ticket
	players      []domain.Player // with the ticket's and the queue's defaults
	standings    []search.Standing
	mmr, latency float64
	entry        *search.Entry
}

// A seat is a player in a role.
type seat struct {
	*ticket
	player int
	role   string
}

func (s seat) who() *domain.Player { return &s.players[s.player] }
func (s seat) rating() float64     { return s.who().MMRAs(s.role) }

// A match has every team of the shape, the empty ones too.
type match struct {
	search.Lineup
	teams [][]seat
	at    time.Time
}

func (m match) String() string {
	var text strings.Builder
	for _, team := range m.teams {
		var seats []string
		for _, s := range team {
			seats = append(seats, strings.TrimSpace(fmt.Sprint(s.who().ID, " ", s.rating(), " ", s.role)))
		}
		fmt.Fprintf(&text, "[%s] ", strings.Join(seats, ", "))
	}
	return fmt.Sprint(text.String(), m.Site, " at ", m.at.Sub(epoch))
}

// A pool drives one queue as a region does, and has the referee check every match.
type pool struct {
	*domain.Queue
	rules   domain.Rules
	search  search.Search
	worth   search.Worth
	memo    search.Memo
	now     time.Time
	failing []string
	// standings is what is remembered of each player.
	standings map[string]search.Standing
	// asleep is nil in a pool that searches every anchor on every tick.
	asleep map[*search.Entry]search.Sleeper

	admitted int
	waiting  []*ticket
	matches  []match
	// err is the first breach of a hard rule.
	err error
}

func parseQueue(keys string) (domain.Rules, error) {
	return domain.ParseRules([]byte("queues: {q: {" + keys + "}}"))
}

func poolOf(keys string) *pool {
	rules := must(parseQueue(keys))
	q := rules.Queues["q"]
	return &pool{Queue: q, rules: rules, search: search.New(q), now: epoch, standings: map[string]search.Standing{}}
}

// newPool fails its test if a match breaks a rule.
func newPool(t testing.TB, keys string) *pool {
	p := poolOf(keys)
	t.Cleanup(func() {
		if p.err != nil {
			t.Error(p.err)
		}
	})
	return p
}

// player has any number of picks: a first, and a second.
func player(mmr float64, picks ...string) domain.Player {
	picks = append(picks, "", "")
	if picks[0] == "" {
		picks[0] = domain.RoleFill
	}
	return domain.Player{MMR: &mmr, LatencyMS: 30, PrimaryRole: picks[0], SecondaryRole: picks[1]}
}

// with sets more of a player's fields, from the inside of a JSON object.
func with(p domain.Player, format string, args ...any) domain.Player {
	must(0, json.Unmarshal(fmt.Appendf(nil, "{"+format+"}", args...), &p))
	return p
}

func party(size int, p domain.Player) []domain.Player { return slices.Repeat([]domain.Player{p}, size) }

// admit names the players who have no id, and describes their ticket without queueing it.
func (p *pool) admit(players ...domain.Player) (*ticket, error) {
	request := domain.TicketRequest{ID: fmt.Sprint("t", p.admitted), Region: "EU", Players: slices.Clone(players)}
	for i := range players {
		if players[i].ID == "" {
			request.Players[i].ID = fmt.Sprintf("%s.%d", request.ID, i)
		}
	}
	request, err := p.rules.Normalise(request)
	if err != nil {
		return nil, err
	}
	t := &ticket{Ticket: &domain.Ticket{TicketRequest: request, QueuedAt: p.now}}
	for i := range players {
		t.players, t.standings = append(t.players, p.ResolvedPlayer(&request, i)), append(t.standings, p.standings[request.Players[i].ID])
	}
	t.mmr, t.latency = t.Means()
	p.admitted++
	t.entry = p.worth.Entry(p.Queue, t.Ticket, uint64(p.admitted), t.standings)
	return t, nil
}

// add queues a ticket, and wakes those whom it may help.
func (p *pool) add(players ...domain.Player) *ticket { return p.enqueue(must(p.admit(players...))) }

func (p *pool) enqueue(t *ticket) *ticket {
	p.waiting = append(p.waiting, t)
	for anchor, z := range p.asleep {
		near := math.Abs(anchor.MMR-t.mmr) <= z.MMR && (len(p.Sites) > 0 || math.Abs(anchor.Latency-t.latency) <= z.Latency)
		if near && z.Wakes(t.entry) {
			delete(p.asleep, anchor)
		} else {
			p.asleep[anchor] = z
		}
	}
	return t
}

func (p *pool) solos(mmrs ...float64) {
	for _, mmr := range mmrs {
		p.add(player(mmr))
	}
}

// batch is the whole queue, with an anchor for each ticket that is awake.
func (p *pool) batch() search.Batch {
	slices.SortFunc(p.waiting, func(a, b *ticket) int { return search.Compare(a.entry, b.entry) })
	b := search.Batch{Now: p.now.UnixNano(), Below: math.Inf(-1), Above: math.Inf(1), Absent: math.MaxUint16, Failing: p.failing, Memo: p.memo}
	for i, t := range p.waiting {
		b.Tickets, b.Absent = append(b.Tickets, t.entry), b.Absent&^t.entry.Traits
		if z, asleep := p.asleep[t.entry]; !asleep || z.Until < b.Now {
			b.Anchors = append(b.Anchors, i)
		}
	}
	return b
}

// wait ticks for so long, and returns the matches that formed.
func (p *pool) wait(d time.Duration) []match {
	before := len(p.matches)
	for end := p.now.Add(d); p.now.Before(end); {
		p.tick()
	}
	return p.matches[before:]
}

// drain ticks until the queue is empty, for at most so long.
func (p *pool) drain(d time.Duration) []match {
	before := len(p.matches)
	for end := p.now.Add(d); p.now.Before(end) && len(p.waiting) > 0; {
		p.tick()
	}
	return p.matches[before:]
}

func (p *pool) tick() {
	p.now = p.now.Add(p.Tick)
	p.waiting = slices.DeleteFunc(p.waiting, func(t *ticket) bool { return p.now.Sub(t.QueuedAt) > p.Timeout })
	b := p.batch()
	out := p.search.Run(b)
	p.memo = out.Memo
	if p.asleep != nil {
		for _, z := range out.Sleepers {
			p.asleep[z.Anchor] = z
		}
	}
	if len(out.Lineups) > 0 {
		p.commit(out.Lineups)
	}
}

func (p *pool) byEntry() map[*search.Entry]*ticket {
	free := map[*search.Entry]*ticket{}
	for _, t := range p.waiting {
		free[t.entry] = t
	}
	return free
}

func (p *pool) commit(lineups []search.Lineup) {
	free := p.byEntry()
	for _, l := range lineups {
		m := match{Lineup: l, teams: make([][]seat, p.Teams), at: p.now}
		for _, s := range l.Seats {
			if free[s.Entry] == nil {
				p.fail(fmt.Errorf("%s is matched twice", s.Entry.Ticket.ID))
				return
			}
			m.teams[s.Team] = append(m.teams[s.Team], seat{free[s.Entry], s.Player, s.Role})
		}
		for _, s := range l.Seats {
			delete(free, s.Entry)
			delete(p.asleep, s.Entry)
		}
		if why := p.referee().breach(m); why != "" {
			p.fail(fmt.Errorf("%s is broken by %v", why, m))
		}
		p.matches = append(p.matches, m)
		p.worth.Learn(p.Queue, l, p.now.UnixNano())
		p.remember(m)
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(t *ticket) bool { return free[t.entry] == nil })
}

func (p *pool) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *pool) remember(m match) {
	teams := make([][]string, len(m.teams))
	for i, team := range m.teams {
		for _, s := range team {
			teams[i] = append(teams[i], s.who().ID)
		}
	}
	p.played(teams...)
}

// played notes a match between some teams of players.
func (p *pool) played(teams ...[]string) {
	shape := p.Shape()
	for i, team := range teams {
		for k, id := range team {
			standing := p.standings[id]
			if p.Rematch.Last > 0 {
				past := search.PastMatch{Allies: slices.Concat(team[:k], team[k+1:]), Opponents: slices.Concat(slices.Concat(teams[:i]...), slices.Concat(teams[i+1:]...))}
				standing.Recent = append([]search.PastMatch{past}, standing.Recent...)
			}
			if i < len(shape) && shape[i].Name != "" {
				standing.Sides = standing.Sides.With(shape[i].Name)
			}
			p.standings[id] = standing
		}
	}
}

func (p *pool) explain(t *ticket) domain.Explanation {
	b := p.batch()
	b.Anchors = []int{slices.Index(b.Tickets, t.entry)}
	e := search.Explain(p.Queue, b)[0]
	search.CountReach(p.Queue, t.entry, b.Tickets, b.Now, &e)
	return e
}

// only returns the one match that a queue's tickets make.
func (p *pool) only(t *testing.T) match {
	t.Helper()
	matches := p.drain(p.Timeout)
	if len(matches) != 1 {
		t.Fatalf("got %d matches, want one: %v", len(matches), matches)
	}
	return matches[0]
}

func (m match) everyone() []seat { return slices.Concat(m.teams...) }

func (m match) has(t *ticket) bool {
	return slices.ContainsFunc(m.everyone(), func(s seat) bool { return s.ticket == t })
}

func (m match) sizes() (sizes []int) {
	for _, team := range m.teams {
		sizes = append(sizes, len(team))
	}
	return sizes
}
