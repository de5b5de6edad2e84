package improve_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/improve"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/searchtest"
)

func improved(g *searchtest.Game, d *draft.Draft) price.Score {
	return improve.New(g.Shape, g.Rules, g.Price, g.Steps).Improve(d, pace.Allowance{Find: 1e6, Polish: 1e6}, false).Score
}

func TestTheSplitIsTheBestThereIs(t *testing.T) {
	for seed := range uint64(50) {
		r, g := rand.New(rand.NewPCG(seed, 0)), searchtest.New(t, "team_size: 4")
		tickets := g.Rated(1500)
		for range 7 {
			tickets = append(tickets, g.Rated(float64(1300+r.IntN(400)))...)
		}
		least := math.Inf(1)
		for second := range uint(1 << 8) {
			if bits.OnesCount(second) != 4 {
				continue
			}
			var teams []int
			for i := range tickets {
				teams = append(teams, int(second>>i&1))
			}
			least = min(least, g.Price.Score(g.Draft(tickets, teams...), price.Sides).Net)
		}
		d := g.Draft(tickets, 0, 0, 0, 0, 1, 1, 1, 1)
		improved(g, d)
		if got := g.Price.Score(d, price.Sides).Net; got > least+1e-5 {
			t.Errorf("seed %d: got %v, and there is %v", seed, got, least)
		}
	}
}

func TestAnOutlierIsReplacedButNeverTheAnchor(t *testing.T) {
	g := searchtest.New(t, "team_size: 2")
	d := g.Draft(g.Rated(1400, 1500, 1500, 1900, 1490, 1510, 1520), 0, 0, 1, 1)
	improved(g, d)
	if !d.Seated(0) || d.Seated(3) {
		t.Errorf("got %+v", d.Lineup().TicketIDs())
	}
}

func TestARepairFillsOpenSeatsAndMendsALimit(t *testing.T) {
	g := searchtest.New(t, "team_size: 3, max_team_gap: 0")
	d := g.Draft(g.Rated(1000, 1001, 1010, 1100, 1107, 1333, 1004, 1800), 0, 0, 1, 1)
	if s := improved(g, d); s.Breach != 0 || d.Players != 6 || d.Tally(0).MMR != d.Tally(1).MMR {
		t.Errorf("got %v with a breach of %v", d.Lineup().TicketIDs(), s.Breach)
	}
}
