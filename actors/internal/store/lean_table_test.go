package store

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestAnIDTableIsAMap(t *testing.T) {
	const ids = 9 * tablePage
	table, want, random := newIDTable[int](), map[string]int{}, rand.New(rand.NewPCG(1, 2))
	for round := range 4 {
		for range ids / 2 {
			id, n := strconv.Itoa(random.IntN(ids)), 1+random.IntN(100)
			*table.value(table.insert(table.digest(id))) += n
			want[id] += n
		}
		gone := func(n int) bool { return n < 20*round }
		table.deleteFunc(gone)
		maps.DeleteFunc(want, func(_ string, n int) bool { return gone(n) })
		for i := range ids {
			id := strconv.Itoa(i)
			if got := table.find(id); (got == nil) != (want[id] == 0) || got != nil && *got != want[id] {
				t.Fatalf("round %d: id %s has %v, not %d", round, id, got, want[id])
			}
		}
	}
}
