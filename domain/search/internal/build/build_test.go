package build_test

import (
	"testing"

	"github.com/muster/muster/domain/search/internal/build"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/searchtest"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// built returns who of some tickets is seated, when each costs more than the last.
func built(g *searchtest.Game, tickets []*ticket.Entry, steps int) (seated string, result build.Result) {
	d := g.Draft(tickets)
	var costs []float64
	for i := range tickets {
		costs = append(costs, float64(i))
	}
	result = build.New(g.Shape, g.Rules, g.Price, g.Steps).Build(d, costs, price.Going{}, steps)
	for i := range tickets {
		if d.Seated(i) {
			seated += string(rune('a' + i))
		}
	}
	return seated, result
}

func TestTheConstructorBacktracksWhileItsStepsLast(t *testing.T) {
	g := searchtest.New(t, "teams: 1, team_size: 3, constraints: [{overlap: maps}]")
	// The cheapest beside the anchor leads nowhere.
	tickets := g.Solos(`"tags": {"maps": ["x", "y"]}`, `"tags": {"maps": "x"}`, `"tags": {"maps": "y"}`, `"tags": {"maps": "y"}`)
	if seated, result := built(g, tickets, 10_000); seated != "acd" || result.Impossible {
		t.Errorf("with steps, got %s and %+v", seated, result)
	}
	if seated, result := built(g, tickets, 0); seated != "ab" || result.Impossible {
		t.Errorf("without, got %s and %+v", seated, result)
	}
	if seated, result := built(g, tickets[:3], 10_000); seated != "" || !result.Impossible || result.Refusal.Name != "overlap maps" {
		t.Errorf("with too few, got %s and %+v", seated, result)
	}
}

func TestTheConstructorTakesTheCheapestWhoseSizesAddUp(t *testing.T) {
	g := searchtest.New(t, "team_size: 3, max_party: 2, credit: {uneven_parties: 0}")
	tickets := []*ticket.Entry{g.Ticket("", ""), g.Ticket("", ""), g.Ticket("", ""), g.Ticket(""), g.Ticket(""), g.Ticket("")}
	if seated, _ := built(g, tickets, 10_000); seated != "abde" {
		t.Errorf("got %s", seated)
	}
}
