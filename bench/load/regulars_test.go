package load

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/muster/muster/domain"
)

func TestRegularsComeBackAfterARestAndGiveNoMMR(t *testing.T) {
	const players = 800
	c, err := newCrowd(Options{Rules: domain.DefaultRules(), Players: players, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	rest, lastDrawn := len(c.regulars.parties)/restingShare, map[string]int{}
	var ids []string
	for draw := range 20 * players {
		var ticket domain.TicketRequest
		_, body := c.next()
		if err := json.Unmarshal(body, &ticket); err != nil {
			t.Fatal(err)
		}
		for _, p := range ticket.Players {
			last, returning := lastDrawn[p.ID]
			if returning && draw-last <= rest || p.MMR != nil {
				t.Fatalf("draw %d is %s, whose last was %d", draw, body, last)
			}
			if !returning {
				ids = append(ids, p.ID)
			}
			lastDrawn[p.ID] = draw
		}
	}
	if rated := len(c.regulars.ratings()); len(ids) != rated || rated < players || slices.IsSorted(ids) {
		t.Errorf("%d players queued, and %d have ratings; the first were %v", len(ids), rated, ids[:5])
	}
}
