package shards

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/muster/muster/domain/search"
)

func TestAQueueAgreesWithASetAndItsViewsNeverChange(t *testing.T) {
	r, q, live := rand.New(rand.NewPCG(1, 1)), NewQueue(), map[*search.Entry]bool{}
	pool := make([]*search.Entry, 5000)
	for i := range pool {
		pool[i] = &search.Entry{Seq: uint64(i + 1), MMR: float64(r.IntN(300))}
	}
	earlier, then := q.View(), []*search.Entry{}
	for round := range 120 {
		for range r.IntN([]int{3000, 100, 100}[round%3]) {
			i := r.IntN(len(pool))
			if e, filling := pool[i], round%40 < 16; live[e] && r.IntN(4) == 0 { // its party changes, and maybe its MMR
				pool[i] = &search.Entry{Seq: e.Seq, MMR: e.MMR + float64(r.IntN(3)*20)}
				q.Remove(e)
				q.Add(pool[i])
				delete(live, e)
				live[pool[i]] = true
			} else if live[e] && (!filling || r.IntN(4) == 0) {
				q.Remove(e)
				delete(live, e)
			} else if !live[e] && filling {
				q.Add(e)
				live[e] = true
			}
		}
		view, byAge := q.View(), func(a, b *search.Entry) int { return cmp.Compare(a.Seq, b.Seq) }
		if !slices.Equal(view.All(), slices.SortedFunc(maps.Keys(live), search.Compare)) ||
			!slices.Equal(slices.Collect(view.Oldest()), slices.SortedFunc(maps.Keys(live), byAge)) || q.Len() != len(live) {
			t.Fatalf("round %d: the view differs from the set", round)
		}
		if q.Len() > 0 && q.Oldest() != slices.MinFunc(view.All(), byAge) {
			t.Fatalf("round %d: ticket %d is not the oldest", round, q.Oldest().Seq)
		}
		if !slices.Equal(earlier.All(), then) || len(slices.Collect(earlier.Oldest())) != len(then) {
			t.Fatalf("round %d: the last view changed", round)
		}
		earlier, then = view, view.All()
	}
	for e := range live {
		q.Remove(e)
	}
	if v := q.View(); q.Oldest() != nil || len(v.chunks) != 0 || must(q.db.Txn(false).First(table, "id")) != nil {
		t.Error("an emptied queue keeps chunks or rows")
	}
}

func TestABurstThatComesInPartsIsNotSortedAgainForEach(t *testing.T) {
	q, first := NewQueue(), &search.Entry{Seq: 1}
	q.Add(first)
	rewritten := 0
	for seq := 2; seq <= 100_000; seq++ {
		q.Add(&search.Entry{Seq: uint64(seq), MMR: float64(seq * 7 % 3000)})
		if before := q.view; q.Oldest() != first {
			t.Fatalf("after %d tickets, the first is not the oldest", seq)
		} else if q.view != before {
			rewritten += q.view.Len()
		}
	}
	if rewritten > 2*q.Len() || len(q.pending) > q.view.Len() {
		t.Errorf("views of %d tickets in all were made for %d, and %d changes wait", rewritten, q.Len(), len(q.pending))
	}
}
