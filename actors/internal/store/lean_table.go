package store

import (
	"hash/maphash"
	"iter"
	"runtime"
	"slices"
)

// tablePage is how many values an [idTable] grows by.
const tablePage = 1024

// An idTable is a map from ids that only grows, and keeps 128 bits of hash in place of each.
// A Go map misses the cache twice for each lookup. Here the values lie in the order in which
// they came, so that those of waiting tickets stay close together, under a small index.
type idTable[V any] struct {
	seeds [2]maphash.Seed
	index []uint64 // half of a digest's first word, above one more than its row's number; under half full
	pages [][]idRow[V]
	rows  int
}

type idRow[V any] struct {
	digest [2]uint64
	value  V
}

func newIDTable[V any]() *idTable[V] {
	return &idTable[V]{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, index: make([]uint64, 2*tablePage)}
}

func (t *idTable[V]) digest(id string) [2]uint64 {
	return [2]uint64{maphash.String(t.seeds[0], id), maphash.String(t.seeds[1], id)}
}

// probe returns a digest's value, or else nil and the place in the index that it would take.
func (t *idTable[V]) probe(digest [2]uint64) (_ *V, at uint64) {
	mask := uint64(len(t.index) - 1)
	tag := digest[0] >> 32
	for at = tag & mask; t.index[at] != 0; at = (at + 1) & mask {
		if t.index[at]>>32 == tag {
			n := uint32(t.index[at]) - 1
			if row := &t.pages[n/tablePage][n%tablePage]; row.digest == digest {
				return &row.value, at
			}
		}
	}
	return nil, at
}

// find returns nil for an id that has no value.
func (t *idTable[V]) find(id string) *V {
	v, _ := t.probe(t.digest(id))
	return v
}

// lookahead is how many lookups [idTable.digests] has the processor fetch at once.
const lookahead = 32

// digests yields that of each of so many ids. A lookup misses the cache in the index and then in
// its row, so it reads both ahead, in loops short enough for the processor to wait for many at once.
func (t *idTable[V]) digests(n int, id func(int) string) iter.Seq2[int, [2]uint64] {
	return func(yield func(int, [2]uint64) bool) {
		var room [lookahead][2]uint64
		for from := 0; from < n; from += lookahead {
			digests := room[:min(lookahead, n-from)]
			for i := range digests {
				digests[i] = t.digest(id(from + i))
			}
			t.preload(digests)
			for i, digest := range digests {
				if !yield(from+i, digest) {
					return
				}
			}
		}
	}
}

func (t *idTable[V]) preload(digests [][2]uint64) {
	var words [lookahead]uint64
	mask := uint64(len(t.index) - 1)
	sum := uint64(0)
	for i, digest := range digests {
		words[i] = t.index[digest[0]>>32&mask]
	}
	for i, digest := range digests {
		if words[i] != 0 && words[i]>>32 == digest[0]>>32 {
			n := uint32(words[i]) - 1
			sum += t.pages[n/tablePage][n%tablePage].digest[0]
		}
	}
	runtime.KeepAlive(sum)
}

// insert gives a digest the zero value if it has none. It returns the number of its row, from 1.
func (t *idTable[V]) insert(digest [2]uint64) uint32 {
	v, at := t.probe(digest)
	if v != nil {
		return uint32(t.index[at])
	}
	if t.rows%tablePage == 0 {
		t.pages = append(t.pages, make([]idRow[V], 0, tablePage))
	}
	page := &t.pages[len(t.pages)-1]
	*page = append(*page, idRow[V]{digest: digest})
	t.rows++
	t.index[at] = digest[0]>>32<<32 | uint64(t.rows)
	if 2*t.rows > len(t.index) {
		t.grow()
	}
	return uint32(t.rows)
}

// value returns that of a row, whose number holds until [idTable.deleteFunc].
func (t *idTable[V]) value(row uint32) *V {
	return &t.pages[(row-1)/tablePage][(row-1)%tablePage].value
}

func (t *idTable[V]) grow() {
	old := t.index
	mask := uint64(2*len(t.index) - 1)
	t.index = make([]uint64, 2*len(old))
	for _, word := range old {
		at := word >> 32 & mask
		for word != 0 && t.index[at] != 0 {
			at = (at + 1) & mask
		}
		t.index[at] |= word
	}
}

// deleteFunc builds the table anew without some values, if it has any of them.
func (t *idTable[V]) deleteFunc(gone func(V) bool) {
	hasAny := func(page []idRow[V]) bool {
		return slices.ContainsFunc(page, func(row idRow[V]) bool { return gone(row.value) })
	}
	if !slices.ContainsFunc(t.pages, hasAny) {
		return
	}
	next := newIDTable[V]()
	next.seeds = t.seeds
	for _, page := range t.pages {
		for _, row := range page {
			if !gone(row.value) {
				*next.value(next.insert(row.digest)) = row.value
			}
		}
	}
	*t = *next
}
