package estimate

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// A game admits tickets by some rules.
type game struct {
	t     testing.TB
	rules domain.Rules
	queue *domain.Queue
	sight *search.Sight
	count int
}

func newGame(t testing.TB, keys string) *game {
	rules, err := domain.ParseRules([]byte("queues: {q: {team_size: 1, " + keys + "}}"))
	if err != nil {
		t.Fatal(err)
	}
	return &game{t: t, rules: rules, queue: rules.Queues["q"], sight: search.NewSight(rules.Queues["q"])}
}

// solo takes a player's fields as JSON, and after a "|" the ticket's. Its rating is 1500 unless they say otherwise.
func (g *game) solo(fields string) *search.Entry {
	g.count++
	player, ticket, _ := strings.Cut(fields, "|")
	more := func(fields string) string { return strings.TrimSuffix(","+fields, ",") }
	text := fmt.Sprintf(`{"id":"t%d","queue":"q","region":"r","players":[{"id":"p%[1]d","mmr":1500%s}]%s}`,
		g.count, more(player), more(ticket))
	var request domain.TicketRequest
	if err := json.Unmarshal([]byte(text), &request); err != nil {
		g.t.Fatal(err)
	}
	request, err := g.rules.Normalise(request)
	if err != nil {
		g.t.Fatal(err)
	}
	return g.sight.Entry(&domain.Ticket{TicketRequest: request, QueuedAt: time.Unix(0, 0)})
}

// busy returns an estimator that has seen only tickets like one, which waited a mean of 10 s.
func (g *game) busy(usual *search.Entry) *Estimator {
	return feedQueue(g.queue, func(r *rand.Rand) (*search.Entry, float64, bool) { return usual, 10 * r.ExpFloat64(), true })
}

// ask estimates for a ticket that comes now.
func ask(e *Estimator, t *search.Entry) *domain.Estimate { return e.Estimate(queuedAt(t, e.now), 0) }

func TestWhateverShutsEverybodyOutLeavesNoMatchInSight(t *testing.T) {
	for _, c := range []struct{ name, rules, usual, odd string }{
		{"same", "constraints: [{same: version}]", `"tags":{"version":"a"}`, `"tags":{"version":"b"}`},
		{"overlap", "constraints: [{overlap: maps}]", `"tags":{"maps":["a","b"]}`, `"tags":{"maps":["c"]}`},
		{"near", "constraints: [{near: level, max: 5}]", `"tags":{"level":10}`, `"tags":{"level":50}`},
		{"pair", `constraints: [{pair: "a.tags.x == b.tags.x"}]`, `"tags":{"x":1}`, `"tags":{"x":2}`},
		{"its requires", "", `"tags":{"input":"pad"}`, `"tags":{"input":"mouse"},"requires":{"input":["mouse"]}`},
		{"their requires", "", `"tags":{"input":"pad"},"requires":{"input":["pad"]}`, `"tags":{"input":"mouse"}`},
		{"its avoid list", "", `"id":"troll"`, `"avoid":["troll"]`},
		{"their avoid lists", "", `"avoid":["troll"]`, `"id":"troll"`},
		{"its range", "", ``, `|"mmr_range":{"min":1510,"max":1590}`},
		{"their ranges", "", `|"mmr_range":{"max":1510}`, `"mmr":1520`},
		{"sites", "sites: [iad, syd]", `"pings":{"iad":20}`, `"pings":{"syd":20}`},
		{"any sites", `sites: ["*"]`, `"pings":{"iad":20}`, `"pings":{"syd":20}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := newGame(t, c.rules)
			usual := g.solo(c.usual)
			e := g.busy(usual)
			if got := ask(e, g.solo(c.odd)); !got.NoMatchInSight || !got.NobodyInReach {
				t.Errorf("the odd ticket is told %+v", got)
			}
			got := ask(e, usual)
			wantExponential(t, got, 10, 0)
			if got.NoMatchInSight || got.NobodyInReach {
				t.Errorf("the usual ticket is told %+v", got)
			}
		})
	}
}

func TestATicketIsToldToWaitUntilItsReachOpens(t *testing.T) {
	for _, c := range []struct{ name, rules, usual, odd string }{
		{"a rule ends", "constraints: [{same: language, until: 100s}]", `"tags":{"language":"en"}`, `"tags":{"language":"fi"}`},
		{"a site opens", "sites: [iad, syd], max_ping: 200, extra_ping: {start: 0, per_second: 1, max: 200}",
			`"pings":{"iad":20}`, `"pings":{"syd":20,"iad":120}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := newGame(t, c.rules)
			got := ask(g.busy(g.solo(c.usual)), g.solo(c.odd))
			if got.P50S < 85 || got.P90S > 150 || got.NoMatchInSight || !got.NobodyInReach {
				t.Errorf("got %+v, want a little over 100 s", got)
			}
		})
	}
}

func TestEstimatesFollowTheShareThatATicketCanMeet(t *testing.T) {
	g := newGame(t, "constraints: [{same: version}]")
	common, rare := g.solo(`"tags":{"version":"a"}`), g.solo(`"tags":{"version":"b"}`)
	e := feedQueue(g.queue, func(r *rand.Rand) (*search.Entry, float64, bool) {
		if r.IntN(10) == 0 {
			return rare, 30 * r.ExpFloat64(), true
		}
		return common, 10 * r.ExpFloat64(), true
	})
	wantExponential(t, ask(e, common), 10, 0)
	wantExponential(t, ask(e, rare), 30, 0)
	// A question before queueing has no tags, and is not shut out for that.
	question := e.Entry(domain.TicketRequest{Players: []domain.Player{{MMR: new(1500.0)}}}, 0)
	wantExponential(t, e.Estimate(question, 0), 10, 0)
}

func TestAMatchComesIntoSightWithThoseWhoWait(t *testing.T) {
	g := newGame(t, "constraints: [{same: version}]")
	e := g.busy(g.solo(`"tags":{"version":"a"}`))
	first, second := queuedAt(g.solo(`"tags":{"version":"b"}`), e.now), g.solo(`"tags":{"version":"b"}`)
	w := e.Follow(first, e.now, e.now)
	later := e.Estimate(e.Entry(first.Ticket.TicketRequest, 5e9), 5e9)
	if !later.NoMatchInSight || !later.NobodyInReach {
		t.Errorf("a ticket that can meet only itself is told %+v", later)
	}
	if got := ask(e, second); got.NoMatchInSight || got.NobodyInReach {
		t.Errorf("its rival is told %+v", got)
	}
	e.Change(w, g.solo(`"tags":{"version":"c"}`))
	if got := ask(e, second); !got.NoMatchInSight || !got.NobodyInReach {
		t.Errorf("after the first has changed, the second is told %+v", got)
	}
	if e.End(w, false, e.now); e.sample.find(first.Ticket.ID, first.MMR) != nil {
		t.Error("a ticket that gave up is still followed")
	}
}

func TestAVersionThatNobodyPlaysAnyMoreIsForgotten(t *testing.T) {
	g := newGame(t, "constraints: [{same: version}]")
	old, current := g.solo(`"tags":{"version":"a"}`), g.solo(`"tags":{"version":"b"}`)
	e := New(g.queue)
	play := func(t *search.Entry) {
		for range 100 {
			now := e.now + int64(10*time.Second)
			e.End(e.Follow(queuedAt(t, now), now, now), true, now+1e9)
		}
	}
	play(old)
	if got := ask(e, old); got.NoMatchInSight {
		t.Errorf("while it is played: %+v", got)
	}
	play(current)
	if got := ask(e, old); !got.NoMatchInSight {
		t.Errorf("got %+v", got)
	}
}

// BenchmarkEstimate sets tickets that rules narrow against one in a queue with none.
func BenchmarkEstimate(b *testing.B) {
	for _, c := range []struct{ name, rules, odd string }{
		{"plain", "", `"tags":{"x":1}`},
		{"same", "constraints: [{same: x}]", `"tags":{"x":1}`},
		{"same_hopeless", "constraints: [{same: x}]", `"tags":{"x":2}`},
		{"pair", `constraints: [{pair: "a.tags.x == b.tags.x"}]`, `"tags":{"x":1}`},
		{"pair_hopeless", `constraints: [{pair: "a.tags.x == b.tags.x"}]`, `"tags":{"x":2}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			g := newGame(b, c.rules)
			e := g.busy(g.solo(`"tags":{"x":1}`))
			odd := queuedAt(g.solo(c.odd), e.now)
			for b.Loop() {
				e.Estimate(odd, 0)
			}
		})
	}
}
