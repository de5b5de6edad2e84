package reach

import (
	"math/bits"

	"github.com/muster/muster/domain/search/internal/rule"
)

// blockSize is how many neighbours in MMR share a word of each set of tickets.
const blockSize = 64

func blocks(tickets int) int { return (tickets + blockSize - 1) / blockSize }

// An index holds a table for each thing that divides a pool's tickets, so that a walk
// passes over 64 that it cannot meet at a time. A table is built when it is first needed.
type index struct {
	traits, sites table
	byRule        []table
	offered       []rule.Key
}

func newIndex(rules int) index {
	x := index{traits: table{keys: 16}, sites: table{keys: 64}, byRule: make([]table, rules)}
	for i := range x.byRule {
		x.byRule[i].keys = 256
	}
	return x
}

func (x *index) forget() {
	x.traits.ready, x.sites.ready = false, false
	for i := range x.byRule {
		x.byRule[i].ready = false
	}
}

// A table has, for each block of tickets and each key, a bit for the tickets that have the key.
type table struct {
	keys  int
	words []uint64
	ready bool
}

func (t *table) built(tickets int, mark func(t *table, at int)) *table {
	if !t.ready {
		t.words = append(t.words[:0], make([]uint64, blocks(tickets)*t.keys)...)
		for at := range tickets {
			mark(t, at)
		}
		t.ready = true
	}
	return t
}

func (t *table) set(at int, key rule.Key) {
	t.words[at/blockSize*t.keys+int(key)] |= 1 << (at % blockSize)
}

func (t *table) setAll(at int, keys uint64) {
	for ; keys != 0; keys &= keys - 1 {
		t.set(at, rule.Key(bits.TrailingZeros64(keys)))
	}
}

// A filter lets through the tickets that have any of some keys of a table.
type filter struct {
	*table
	wanted []rule.Key
}

func (f *filter) passes(block int) (tickets uint64) {
	words := f.words[block*f.keys:]
	for _, key := range f.wanted {
		tickets |= words[key]
	}
	return tickets
}
