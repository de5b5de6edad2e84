package price_test

import (
	"math"
	"testing"
	"time"

	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/searchtest"
)

func TestThePartsOfThePrice(t *testing.T) {
	g := searchtest.New(t, "roles: [a, b], max_party: 2, credit: {gap_unit: 10, secondary: 3, lanes: 0.6}")
	tickets := g.Solos(`"mmr": 1440, "primary_role": "a"`, `"primary_role": "a", "secondary_role": "b"`)
	tickets = append(tickets, g.Ticket(`"mmr": 1530, "primary_role": "a"`, `"mmr": 1530, "primary_role": "b"`))
	d := g.Draft(tickets, 0, 0, 1)
	s := g.Price.Score(d, price.Whole)
	for name, part := range map[string][2]float64{
		"roles": {s.Roles, 3}, "parties": {s.Parties, 25}, "team gap": {s.TeamGap, 6}, "lanes": {s.Lanes, 0.9}, "latency": {s.Latency, 0},
		"mmr": {s.MMR, 0.3*1.5 + g.Price.Spread(4, 90)},
	} {
		if math.Abs(part[0]-part[1]) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, part[0], part[1])
		}
	}
	if rough := g.Price.Score(d, price.Players); math.Abs(rough.Price()-(s.Price()-s.TeamGap)) > 1e-9 {
		t.Errorf("who plays costs %v of %v", rough.Price(), s.Price())
	}
}

func TestCreditIsOneAfterOnePatience(t *testing.T) {
	g := searchtest.New(t, "patience: 10s")
	e := g.Ticket("")
	for wait, want := range map[time.Duration]float64{0: 0, 10 * time.Second: 1, 40 * time.Second: 8} {
		if got := g.Price.Credit(e, int64(wait)); math.Abs(got-want) > 1e-9 {
			t.Errorf("after %v: got %v, want %v", wait, got, want)
		}
	}
}
