package pace_test

import (
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/searchtest"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// turnsOver counts each ticket's turns over some seconds, from the tenth on, when each turn wastes so many steps.
func turnsOver(g *searchtest.Game, tickets []*ticket.Entry, seconds, waste int) (turns []int, all int) {
	b, anchors := pace.New(g.Queue, g.Shape.Seats), make([]int, len(tickets))
	for i := range anchors {
		anchors[i] = i
	}
	turns = make([]int, len(tickets))
	for second := range seconds {
		b.Open(int64(10+second)*int64(time.Second), len(tickets))
		for i := range b.Turns(tickets, anchors) {
			if b.Grants(tickets[i]) {
				b.Waste(waste)
				turns[i]++
				all++
			}
		}
	}
	return turns, all
}

func TestACrowdTakesTurns(t *testing.T) {
	g := searchtest.New(t, "")
	turns, _ := turnsOver(g, g.Rated(slices.Repeat([]float64{1500}, 200)...), 16, 0)
	if turns[0] != 16 || turns[100] != 2 {
		t.Errorf("in 16 ticks the first had %d turns, and one in the middle %d", turns[0], turns[100])
	}
}

func TestWasteIsBoundedAndStarvesNobody(t *testing.T) {
	g := searchtest.New(t, "team_size: 1, timeout: 1h")
	var mmrs []float64
	for i := range 1000 {
		mmrs = append(mmrs, float64(i))
	}
	const ticks, waste = 256, 10_000
	turns, all := turnsOver(g, g.Rated(mmrs...), ticks, waste)
	if perTicketAndTick := all * waste / len(mmrs) / ticks; perTicketAndTick > 1000 || slices.Min(turns) == 0 {
		t.Errorf("%d steps a ticket and tick were wasted, and one had %d turns", perTicketAndTick, slices.Min(turns))
	}
}

func TestSecondTriesGrowLongerAndRarer(t *testing.T) {
	g := searchtest.New(t, "")
	b, stuck := pace.New(g.Queue, g.Shape.Seats), g.Rated(1500)
	var seconds, steps []int
	for second := range 200 {
		b.Open(int64(second)*int64(time.Second), 1)
		for _, a := range b.SecondTries(stuck) {
			seconds, steps = append(seconds, second), append(steps, a.Find)
		}
	}
	if !slices.Equal(seconds, []int{1, 2, 4, 8, 16, 32, 64, 128}) || !slices.IsSorted(steps) || steps[0] == steps[4] {
		t.Errorf("got %v steps at %v", steps, seconds)
	}
}
