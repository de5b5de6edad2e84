package shards

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/hashicorp/go-memdb"
	"github.com/muster/muster/domain/search"
)

// chunkSize is the most tickets that one change makes a view copy.
const chunkSize = 512

// A View is a queue at one moment. It never changes, so anyone may read it.
type View struct {
	byAge     *memdb.MemDB
	unwritten [][]change // what byAge lacks
	chunks    [][]key    // in [search.Compare] order; none is empty
	starts    []int      // each chunk's position, then the length
	traits    [16]int    // how many tickets have each
}

// A key spares a search of the order from following each entry's pointer.
type key struct {
	mmr   float64
	seq   uint64
	entry *search.Entry
}

func keyOf(e *search.Entry) key { return key{e.MMR, e.Seq, e} }

func (k key) less(other key) bool {
	return k.mmr < other.mmr || k.mmr == other.mmr && k.seq < other.seq
}

func sortKeys(keys []key) {
	slices.SortFunc(keys, func(a, b key) int {
		if a.less(b) {
			return -1
		}
		return 1
	})
}

// Len is the number of tickets.
func (v *View) Len() int { return v.starts[len(v.chunks)] }

// with returns a view with some tickets more and some fewer, that shares the untouched chunks. Both lists are in order.
func (v *View) with(added, removed []key) *View {
	next := &View{chunks: make([][]key, 0, len(v.chunks)+1), traits: v.traits}
	next.count(added, 1)
	next.count(removed, -1)
	var open []key // rewritten, and too small to stand alone so far
	for i, chunk := range v.chunks {
		last := chunk[len(chunk)-1]
		more, fewer := upTo(added, last), upTo(removed, last)
		if i == len(v.chunks)-1 {
			more = len(added)
		}
		if more == 0 && fewer == 0 && len(open) == 0 {
			next.chunks = append(next.chunks, chunk)
			continue
		}
		open = merge(open, chunk, added[:more], removed[:fewer])
		added, removed = added[more:], removed[fewer:]
		if len(open) >= chunkSize/4 {
			next.chunks = appendCut(next.chunks, open)
			open = nil
		}
	}
	next.chunks = appendCut(next.chunks, append(open, added...))
	next.starts = make([]int, len(next.chunks)+1)
	for i, chunk := range next.chunks {
		next.starts[i+1] = next.starts[i] + len(chunk)
	}
	return next
}

func (v *View) count(keys []key, by int) {
	for _, k := range keys {
		for traits := uint16(k.entry.Traits); traits != 0; traits &= traits - 1 {
			v.traits[bits.TrailingZeros16(traits)] += by
		}
	}
}

// absent returns the traits that no ticket has.
func (v *View) absent() (traits search.Traits) {
	for trait, tickets := range v.traits {
		if tickets == 0 {
			traits |= 1 << trait
		}
	}
	return traits
}

// first returns the oldest ticket, or nil. Unless the table is up to date, it looks at them all.
func (v *View) first() *search.Entry {
	if len(v.unwritten) == 0 {
		for e := range v.Oldest() {
			return e
		}
	}
	oldest := key{seq: math.MaxUint64}
	for _, chunk := range v.chunks {
		for _, k := range chunk {
			if k.seq < oldest.seq {
				oldest = k
			}
		}
	}
	return oldest.entry
}

// upTo counts the sorted keys that are not after last.
func upTo(keys []key, last key) (n int) {
	for n < len(keys) && !last.less(keys[n]) {
		n++
	}
	return n
}

func merge(into, chunk, added, removed []key) []key {
	into = slices.Grow(into, len(chunk)+len(added)-len(removed))
	for _, k := range chunk {
		for ; len(added) > 0 && added[0].less(k); added = added[1:] {
			into = append(into, added[0])
		}
		if len(removed) > 0 && removed[0] == k {
			removed = removed[1:]
		} else {
			into = append(into, k)
		}
	}
	return append(into, added...)
}

// appendCut appends keys as equal chunks. Each has its own memory, so that none keeps another's tickets alive.
func appendCut(chunks [][]key, keys []key) [][]key {
	pieces := (len(keys) + chunkSize - 1) / chunkSize
	if pieces == 1 {
		return append(chunks, keys)
	}
	for i := range pieces {
		chunks = append(chunks, slices.Clone(keys[i*len(keys)/pieces:(i+1)*len(keys)/pieces]))
	}
	return chunks
}

// search returns the first position whose key is not less than k.
func (v *View) search(k key) int {
	i := sort.Search(len(v.chunks), func(i int) bool { return !v.chunks[i][len(v.chunks[i])-1].less(k) })
	if i == len(v.chunks) {
		return v.Len()
	}
	chunk := v.chunks[i]
	return v.starts[i] + sort.Search(len(chunk), func(j int) bool { return !chunk[j].less(k) })
}

// searchMMR returns the first position with at least this MMR.
func (v *View) searchMMR(mmr float64) int { return v.search(key{mmr: mmr}) }

func (v *View) chunkAt(position int) int { return sort.SearchInts(v.starts, position+1) - 1 }

func (v *View) at(position int) key {
	i := v.chunkAt(position)
	return v.chunks[i][position-v.starts[i]]
}

// appendRange appends the tickets from one position up to another.
func (v *View) appendRange(tickets []*search.Entry, from, to int) []*search.Entry {
	for i := v.chunkAt(from); from < to; i++ {
		for _, k := range v.chunks[i][from-v.starts[i] : min(to, v.starts[i+1])-v.starts[i]] {
			tickets = append(tickets, k.entry)
		}
		from = v.starts[i+1]
	}
	return tickets
}

// All lists the tickets in MMR order.
func (v *View) All() []*search.Entry {
	return v.appendRange(make([]*search.Entry, 0, v.Len()), 0, v.Len())
}

// Within lists the tickets in a rectangle.
func (v *View) Within(r Rect) []*search.Entry {
	tickets := v.appendRange(nil, v.searchMMR(r.Min.X), v.searchMMR(r.Max.X+rounding))
	return slices.DeleteFunc(tickets, func(e *search.Entry) bool { return !r.Holds(pointOf(e)) })
}
