package search_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

// islandQuestions counts how often an island rule has been asked of two tickets. Its tests do not run in parallel.
var islandQuestions int

func init() {
	rule.Register(func(q *domain.Queue, _ *shape.Shape) []rule.Rule {
		if _, wanted := q.Tags["island"]; !wanted {
			return nil
		}
		return []rule.Rule{&island{rule.Terms{Name: "island"}, tagged.NameOf("island")}}
	})
}

// island wants everyone to have one number, and offers the index nothing.
type island struct {
	rule.Terms
	tag tagged.Name
}

func (r *island) Breach(g *rule.Group) (strays float64) {
	if g.Draft == nil {
		islandQuestions++
	}
	tags := g.Tags(r.tag)
	for _, t := range tags {
		if t.Number != tags[0].Number {
			strays++
		}
	}
	return strays
}

const islandKeys = "team_size: 5, patience: 6s, tags: {island: 0}"

// strangers queues players of whom each has an island alone.
func strangers(p *pool, count int) {
	r := rand.New(rand.NewPCG(1, 0))
	for i := range count {
		p.add(with(player(1500+100*r.NormFloat64()), `"tags": {"island": %d}`, i+1))
	}
}

func TestACrowdThatCannotMatchCostsLittleForEachTicket(t *testing.T) {
	const tickets, ticks = 2000, 32
	eightHeroes := func(p *pool, count int) {
		for i := range count {
			p.add(with(player(1400+float64(i)/10), `"tags": {"hero": %d}`, i%8))
		}
	}
	couples := func(p *pool, count int) {
		for i := range count {
			p.add(with(player(1400+float64(i)/10), `"tags": {"island": %d}`, i/2))
		}
	}
	for _, tc := range []struct {
		keys          string
		fill          func(*pool, int)
		mostQuestions int
	}{
		{"", strangers, 25},
		{", constraints: [{distinct: hero}]", eightHeroes, 50},
		{", min_team_size: 1, credit: {open_seats: 0}, max_team_gap: 0", couples, 150}, // each seems able to start short
	} {
		p := newPool(t, islandKeys+tc.keys)
		p.asleep = map[*search.Entry]search.Sleeper{}
		tc.fill(p, tickets)
		islandQuestions = 0
		p.wait(ticks * time.Second)
		if each := islandQuestions / tickets / ticks; each == 0 || each > tc.mostQuestions {
			t.Errorf("%s: the rule was asked %d times a ticket and tick", islandKeys+tc.keys, each)
		}
	}
}

func TestALineupScatteredThroughSuchACrowdIsFoundWhole(t *testing.T) {
	p := newPool(t, islandKeys+", min_team_size: 2, mmr_window: 1000")
	strangers(p, 2000)
	for i := range 10 {
		p.add(with(player(1400+20*float64(i)), `"tags": {"island": -1}`))
	}
	if matches := p.wait(time.Minute); len(matches) != 1 || len(matches[0].Seats) != 10 {
		t.Errorf("got %v, want one match of ten", matches)
	}
}

func TestExplainingAWholeCrowdCostsLittleAndStillNamesTheRule(t *testing.T) {
	const tickets, mostQuestions = 2000, 200
	p := newPool(t, islandKeys)
	strangers(p, tickets)
	p.now = p.now.Add(time.Minute)
	islandQuestions = 0
	for _, e := range search.Explain(p.Queue, p.batch()) {
		if e.Rule != "island" {
			t.Fatalf("got %s: %s", e.Reason, e.Summary)
		}
	}
	if each := islandQuestions / tickets; each > mostQuestions {
		t.Errorf("the rule was asked %d times a ticket", each)
	}
}

func TestClansTooSmallForATeamSleep(t *testing.T) {
	t.Parallel()
	p := newPool(t, "team_size: 3, constraints: [{same: clan, within: team}]")
	p.asleep = map[*search.Entry]search.Sleeper{}
	for _, clan := range []int{1, 1, 1, 2, 2, 3, 3} {
		p.add(with(player(1500), `"tags": {"clan": %d}`, clan))
	}
	p.wait(time.Second)
	if len(p.asleep) != 7 {
		t.Errorf("%d of the 7 are asleep", len(p.asleep))
	}
	p.add(with(player(1500), `"tags": {"clan": 2}`))
	if matches := p.wait(time.Minute); len(matches) != 1 {
		t.Errorf("got %v, want the first two clans", matches)
	}
}
