package draft_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/searchtest"
)

func TestUndoRestoresSeatsAndSums(t *testing.T) {
	g := searchtest.New(t, "roles: [a, b, b], max_party: 2")
	tickets := append(g.Rated(1100, 1200, 1300, 1400, 1500), g.Ticket(`"primary_role": "a"`, `"primary_role": "a"`))
	state := func(d *draft.Draft) []any {
		return []any{slices.Clone(d.Seats), slices.Clone(d.Free), d.Open, d.Players, d.Seated(5), d.Tally(0).MMR, slices.Clone(d.Tally(1).Lanes)}
	}
	for seed := range uint64(200) {
		r, d := rand.New(rand.NewPCG(seed, 0)), g.Draft(tickets, 0, 1, 1)
		before, mark := state(d), d.Mark()
		for range 8 {
			candidate, team := r.IntN(len(tickets)), r.IntN(2)
			if d.Seated(candidate) {
				d.Remove(candidate, team)
			} else if d.Free[team] >= tickets[candidate].Size() {
				d.Add(candidate, team)
			}
			d.Swap(3*team+r.IntN(3), 3*team+r.IntN(3))
			state(d) // which fills the tallies
		}
		d.Undo(mark)
		if after := state(d); !reflect.DeepEqual(before, after) {
			t.Fatalf("seed %d: got %v, want %v", seed, after, before)
		}
	}
}

func TestLanesAreByRoleAndThenByRank(t *testing.T) {
	g := searchtest.New(t, "roles: [b, a, b, b]")
	d := g.Draft(g.Solos(`"mmr": 1, "primary_role": "b"`, `"mmr": 2, "primary_role": "a"`, `"mmr": 3, "primary_role": "b"`), 0, 0, 0)
	if got := d.Tally(0).Lanes; !slices.Equal(got, []float64{3, 1, draft.NoRating, 2}) {
		t.Errorf("got %v", got)
	}
}
