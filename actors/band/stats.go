package band

import "math"

// A Tally counts tickets and their players.
type Tally struct{ Tickets, Players int }

func (t *Tally) add(other Tally) {
	t.Tickets += other.Tickets
	t.Players += other.Players
}

// Stats is a tree's state and its work so far.
type Stats struct {
	Tally
	// Cells counts the tickets in each cell that has any.
	Cells map[int]Tally
	// Leaves is how many have an actor now.
	Leaves int
	// Broadcasts counts each change once for every band but its owner that was told of it.
	Broadcasts int
	// Wakeups counts the sleeps that an arrival or the time ended.
	Wakeups int
	// BusiestShare is the largest share of tickets that one band served, the
	// parent included. Each partition's busiest band counts for its time.
	BusiestShare float64
}

// usage counts the work of a tree's bands.
type usage struct {
	broadcasts, wakeups int
	// Tickets served under this partition.
	byLeaf   map[int]int
	byParent int
	// Over all partitions: every ticket, and those of each earlier one's busiest band.
	tickets, byBusiest int
}

func (u *usage) serve(leaf int) {
	u.byLeaf[leaf]++
	u.tickets++
}

func (u *usage) busiest() int {
	most := u.byParent
	for _, served := range u.byLeaf {
		most = max(most, served)
	}
	return most
}

func (u *usage) nextPartition() {
	u.byBusiest += u.busiest()
	u.byLeaf, u.byParent = map[int]int{}, 0
}

// Broadcasts is [Stats.Broadcasts], without a round.
func (t *Tree) Broadcasts() int { return t.usage.broadcasts }

// Stats asks the parent for its sums. Every change must have been delivered. It fails as [Tree.Deliver] does.
func (t *Tree) Stats() (Stats, error) {
	s := t.deliver(&begin{now: math.MinInt64, census: true})
	u := &t.usage
	stats := Stats{
		Cells: s.cells, Leaves: len(t.live), Broadcasts: u.broadcasts, Wakeups: u.wakeups,
		BusiestShare: float64(u.byBusiest+u.busiest()) / float64(max(u.tickets, 1)),
	}
	for _, cell := range s.cells {
		stats.add(cell)
	}
	return stats, t.fault
}
