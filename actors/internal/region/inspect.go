package region

import (
	"math"
	"slices"

	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

func (s *state) inspect(closely bool) (*domain.RegionView, error) {
	s.deliver(math.MinInt64)
	sums, err := s.bands.Stats()
	if err != nil {
		return nil, err
	}
	now := s.Now()
	v := &domain.RegionView{RegionStats: domain.RegionStats{Name: s.regionName, Node: s.Node, Tickets: sums.Tickets, Players: sums.Players}}
	for oldest := range s.queue.View().Oldest() {
		v.OldestWaitS = round(max(0, now.Sub(oldest.Ticket.QueuedAt).Seconds()))
		break
	}
	if s.recent.describe(s.rules, now, &v.RegionStats); closely {
		v.Plane, v.Provisional, v.Matches = s.plane(sums), s.memo.Provisional(), []domain.Match{}
		for _, m := range slices.Backward(s.recent.latest) {
			v.Matches = append(v.Matches, *m)
		}
	}
	return v, nil
}

func (s *state) plane(sums band.Stats) domain.Plane {
	partition := s.learner.Partition()
	plane := domain.Plane{
		Layout: s.rules.Layout, CellMMR: s.rules.Bands.CellMMR, CellLatencyMS: s.rules.Bands.CellLatencyMS, Cells: []domain.Cell{},
		Bands: sums.Leaves, Broadcasts: sums.Broadcasts, BusiestBandPct: round(100 * sums.BusiestShare),
	}
	columns := partition.Plane.Columns
	left, right, bottom, top := math.MaxInt, -1, math.MaxInt, -1
	for cell := range sums.Cells {
		left, right, bottom, top = min(left, cell%columns), max(right, cell%columns), min(bottom, cell/columns), max(top, cell/columns)
	}
	for row := bottom; row <= top; row++ {
		for column := left; column <= right; column++ {
			cell := row*columns + column
			plane.Cells = append(plane.Cells, domain.Cell{Column: column, Row: row, Band: partition.Owner(cell), Tickets: sums.Cells[cell].Tickets})
		}
	}
	return plane
}

// explainer returns work that explains a searching ticket from a snapshot, or gives nil for any other.
func (s *state) explainer(id string) func() *domain.Explanation {
	t := s.tickets[id]
	if t == nil || t.record.State != domain.TicketSearching {
		return func() *domain.Explanation { return nil }
	}
	rules, view, memo, anchor, now := s.rules, s.queue.View(), s.memo, t.entry, max(s.Now().UnixNano(), s.now.UnixNano())
	return func() *domain.Explanation {
		batch := view.Whole([]*search.Entry{anchor}).Batch(rules, now)
		batch.Memo = memo
		e := &search.Explain(rules, batch)[0]
		search.CountReach(rules, anchor, view.All(), now, e)
		e.WaitS, e.MMRWindow, e.LatencyWindow = round(e.WaitS), round(e.MMRWindow), round(e.LatencyWindow)
		if e.Best != nil {
			e.Best.Cost, e.Best.Lacks = roundCost(e.Best.Cost), round(e.Best.Lacks)
		}
		return e
	}
}

func (s *state) watch(at shards.Point) (*band.Watcher, error) {
	s.deliver(math.MinInt64)
	w := band.NewWatcher(s.learner.Partition().Plane, at, s.queue.View())
	s.bands.Watch(w)
	return w, nil
}
