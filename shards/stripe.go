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
	var stripes []Stripe
	// Each cut's key, and each stripe's place in the result, is found when it is first needed.
	cuts, places := make([]key, count), make([]int32, count)
	for _, anchor := range anchors {
		k := keyOf(anchor)
		i := sort.Search(count-1, func(i int) bool {
			if cuts[i].entry == nil {
				cuts[i] = v.at(start(i + 1))
			}
			return k.less(cuts[i])
		})
		if places[i] == 0 {
			stripes = append(stripes, Stripe{view: v, from: start(i), to: start(i + 1)})
			places[i] = int32(len(stripes))
		}
		s := &stripes[places[i]-1]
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
	b.Anchors = make([]int, 0, len(s.anchors))
	named := make([]bool, len(b.Tickets))
	for _, anchor := range s.anchors {
		if at, found := locate(b.Tickets, anchor); found && !named[at] {
			named[at], b.Anchors = true, append(b.Anchors, at)
		}
	}
	return b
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
