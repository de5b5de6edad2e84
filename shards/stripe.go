package shards

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// A Stripe is a run of a view's MMR order, and the anchors to search in it.
type Stripe struct {
	view     *View
	from, to int
	anchors  []*search.Entry
}

// Whole returns one stripe over the whole view.
func (v *View) Whole(anchors []*search.Entry) Stripe { return Stripe{v, 0, v.Len(), anchors} }

// Stripes cuts the view into equal stripes of at most size tickets, and
// returns those with an anchor. The cuts depend on the view alone.
func (v *View) Stripes(anchors []*search.Entry, size int) []Stripe {
	count := (v.Len() + size - 1) / size
	if count == 0 {
		return nil
	}
	start := func(i int) int { return i * v.Len() / count }
	cuts := make([]key, count) // each is found when it is first needed
	cut := func(i int) key {
		if cuts[i].entry == nil {
			cuts[i] = v.at(start(i + 1))
		}
		return cuts[i]
	}
	homes := make([]int32, len(anchors)) // each anchor's stripe
	counts := make([]int32, count)       // each stripe's anchors
	home := 0
	for n, anchor := range anchors {
		// Anchors that go on from the last tick come in order.
		k := keyOf(anchor)
		below := home > 0 && k.less(cut(home-1))
		above := home < count-1 && !k.less(cut(home))
		if below || above {
			home = sort.Search(count-1, func(i int) bool { return k.less(cut(i)) })
		}
		homes[n] = int32(home)
		counts[home]++
	}
	var stripes []Stripe
	places := make([]int32, count)              // each stripe's index among those with an anchor
	rest := make([]*search.Entry, len(anchors)) // room for the anchors of the stripes to come
	for i, n := range counts {
		if n > 0 {
			places[i] = int32(len(stripes))
			stripes = append(stripes, Stripe{v, start(i), start(i + 1), rest[:0:n]})
			rest = rest[n:]
		}
	}
	for n, anchor := range anchors {
		s := &stripes[places[homes[n]]]
		s.anchors = append(s.anchors, anchor)
	}
	return stripes
}

// Batch lays the stripe out for a search. Anchors that have left the queue, or
// are named twice, are dropped. For a local search it leaves out the tickets
// that no anchor can see, so that the cost follows the anchors.
func (s Stripe) Batch(q *domain.Queue, now int64) search.Batch {
	b := search.Batch{Now: now, Below: math.Inf(-1), Above: math.Inf(1), Absent: s.view.absent()}
	if s.from > 0 {
		b.Below = s.view.at(s.from - 1).mmr
	}
	if s.to < s.view.Len() {
		b.Above = s.view.at(s.to).mmr
	}
	const fewAnchors = 16 // tickets an anchor, above which it pays to look for their spans
	if !search.Local(q) || s.to-s.from <= fewAnchors*len(s.anchors) {
		b.Tickets = s.view.appendRange(make([]*search.Entry, 0, s.to-s.from), s.from, s.to)
	} else {
		b.Tickets = s.seen(q, now)
	}
	b.Anchors = positions(b.Tickets, s.anchors)
	b.Omitted = s.to - s.from - len(b.Tickets)
	return b
}

// positions lists where some anchors are, in order and each once.
func positions(tickets, anchors []*search.Entry) []int {
	const near = 8 // how far from one anchor the next is looked for first
	named := make([]bool, len(tickets))
	next := 0
	for _, anchor := range anchors {
		if i := slices.Index(tickets[next:min(next+near, len(tickets))], anchor); i >= 0 {
			named[next+i] = true
			next += i + 1
		} else if at, found := locate(tickets, anchor); found {
			named[at] = true
			next = at + 1
		}
	}
	found := make([]int, 0, len(anchors))
	for at, yes := range named {
		if yes {
			found = append(found, at)
		}
	}
	return found
}

// locate is a binary search, written out so that its comparison is inlined.
func locate(tickets []*search.Entry, e *search.Entry) (at int, found bool) {
	k := keyOf(e)
	for end := len(tickets); at < end; {
		if middle := (at + end) / 2; keyOf(tickets[middle]).less(k) {
			at = middle + 1
		} else {
			end = middle
		}
	}
	return at, at < len(tickets) && tickets[at] == e
}

func (s Stripe) seen(q *domain.Queue, now int64) (tickets []*search.Entry) {
	spans := make([][2]int, len(s.anchors))
	for i, anchor := range s.anchors {
		span := search.Span(q, anchor, now)
		spans[i] = [2]int{s.view.searchMMR(anchor.MMR - span), min(s.view.searchMMR(anchor.MMR+span), s.to)}
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	done := s.from
	for _, span := range spans {
		tickets = s.view.appendRange(tickets, max(done, span[0]), span[1])
		done = max(done, span[1])
	}
	return tickets
}
