package ticket_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/muster/muster/domain/search/internal/searchtest"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func TestEachOfManyMadeUpSitesKeepsItsOwnPing(t *testing.T) {
	g := searchtest.New(t, `sites: ["*"]`)
	var pings []string
	for i := range 64 { // so many that some share a bit
		pings = append(pings, fmt.Sprintf(`"s%d": %d`, i, 100-i))
	}
	e := g.Ticket(`"pings": {` + strings.Join(pings, ", ") + "}")
	for i := range 128 {
		want := math.Inf(1)
		if i < 64 {
			want = float64(100 - i)
		}
		if got := e.PingTo(ticket.SiteOf(g.Queue, fmt.Sprint("s", i))); got != want {
			t.Errorf("s%d: got %v, want %v", i, got, want)
		}
	}
	if best, _ := e.Sites(); best != "s63" {
		t.Errorf("the best is %s", best)
	}
}

func TestAPartyOffersItsSizeAndEveryPick(t *testing.T) {
	g := searchtest.New(t, "roles: [a, b, c, d]")
	e := g.Ticket(`"mmr": 1400, "primary_role": "a", "secondary_role": "c"`, `"primary_role": "b", "avoid": ["x"]`)
	if e.Traits != ticket.SizeTrait(2)|0b0111 || e.MMR != 1450 || e.InnerSpread() != 100 || !e.Picky {
		t.Errorf("got %+v", e)
	}
}
