package bound_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain/search/internal/bound"
	"github.com/muster/muster/domain/search/internal/searchtest"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func TestCountingSaysWhatIsLacking(t *testing.T) {
	g := searchtest.New(t, "roles: [a, b], autofill: false, max_party: 1, tags: {x: 1}, constraints: [{count: x, is: 2, min: 1}]")
	a, b, rare := `"primary_role": "a"`, `"primary_role": "b"`, `"tags": {"x": 2}`
	for _, tc := range []struct {
		players []string
		lacks   ticket.Traits
	}{
		{[]string{a, b, rare}, ticket.SizeTrait(1)}, {[]string{a, a, a, rare}, 0b10},
		{[]string{a, a, b, b}, ticket.AnyTrait}, {[]string{a, a, b, rare}, 0},
	} {
		v := bound.New(g.Queue, g.Shape, g.Rules, g.Price).Of(g.Candidates(0, g.Solos(tc.players...)), 0)
		if v.Lacks != tc.lacks {
			t.Errorf("%v: got %b, want %b", tc.players, v.Lacks, tc.lacks)
		}
	}
}

// Sleep rests on this.
func TestMoreCandidatesOrMoreTimeNeverRaiseTheDeficit(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		g := searchtest.New(t, "roles: [a, b, b]"+[]string{"", ", autofill: false", ", min_team_size: {steps: {0s: 3, 20s: 2}}"}[r.IntN(3)])
		player := func() string {
			return fmt.Sprintf(`"mmr": %d, "primary_role": "%c"`, 1400+r.IntN(200), "abb"[r.IntN(3)])
		}
		b, tickets, at := bound.New(g.Queue, g.Shape, g.Rules, g.Price), g.Solos(player()), time.Duration(0)
		last := b.Of(g.Candidates(at, tickets), int64(at))
		for range 30 {
			switch r.IntN(4) {
			case 0:
				at += 5 * time.Second
			case 1:
				tickets = append(tickets, g.Ticket(player(), `"primary_role": "b"`))
			default:
				tickets = slices.Concat(tickets, g.Solos(player()))
			}
			v := b.Of(g.Candidates(at, tickets), int64(at))
			if v.Deficit() > last.Deficit()+1e-9 {
				t.Fatalf("seed %d: the deficit rose from %v to %v", seed, last.Deficit(), v.Deficit())
			}
			last = v
		}
	}
}
