package search

import "math"

const tableSeats = 16

// A contender is a player who may get a seat.
type contender struct {
	player int
	forced bool // never loses their seat
	// costs has one for each class of seat, infinite where they may not sit.
	costs [tableSeats]float64
	// least and runnerUp are no more than the two lowest costs.
	least, runnerUp float64
}

// detour bounds what it costs to move a contender out of a class.
func (c *contender) detour(class uint8) float64 {
	if c.costs[class] == c.least {
		return c.runnerUp - c.least
	}
	return c.least - c.costs[class]
}

// A table seats players at the least total cost, one player at a time. Seats
// of one class cost the same. A newcomer takes a seat, whose holder moves to
// another class, and so on until someone leaves: the cheapest such chain keeps
// the seating optimal, and is a shortest path over the few classes.
//
// A table is a value, so a search can copy it and go on from the copy.
type table struct {
	seats, classes, vacant int
	vacancy                float64 // what an empty seat costs: more than any players do

	class  [tableSeats]uint8
	holder [tableSeats]*contender
	// For each class: the cost of freeing a seat, which seat, and the class that its holder moves to, or -1.
	freeing  [tableSeats]float64
	seat, to [tableSeats]int8
	cheapest float64 // of freeing
}

// reset empties the table, which then needs a plan. No player's cost may be further from 0 than span.
func (t *table) reset(classOfSeat []int, span float64) {
	t.seats, t.vacant, t.classes, t.vacancy = len(classOfSeat), len(classOfSeat), 0, 4*tableSeats*(span+1)
	for seat, class := range classOfSeat {
		t.class[seat], t.holder[seat], t.classes = uint8(class), nil, max(t.classes, class+1)
	}
}

// margin returns how the total would change with a contender seated, and in which class.
func (t *table) margin(c *contender) (least float64, class int) {
	least = math.Inf(1)
	for i, freeing := range t.freeing[:t.classes] {
		if change := c.costs[i] + freeing; change < least {
			least, class = change, i
		}
	}
	return least, class
}

// place puts a contender in an empty seat of a class, if it has one. That is
// optimal only where the class is their cheapest, and the table then needs a plan.
func (t *table) place(c *contender, class int) bool {
	for seat, holder := range t.holder[:t.seats] {
		if holder == nil && int(t.class[seat]) == class {
			t.holder[seat], t.vacant = c, t.vacant-1
			return true
		}
	}
	return false
}

// offer seats a contender who is forced or lowers the total, and reports whether it did.
func (t *table) offer(c *contender) bool {
	seated := t.take(c)
	if seated {
		t.plan()
	}
	return seated
}

// take is offer, but leaves the table needing a plan.
func (t *table) take(c *contender) bool {
	change, class := t.margin(c)
	if math.IsInf(change, 1) || change >= 0 && !c.forced {
		return false
	}
	for class >= 0 {
		seat := t.seat[class]
		t.holder[seat], c, class = c, t.holder[seat], int(t.to[class])
	}
	if c == nil {
		t.vacant--
	}
	return true
}

// plan finds the cheapest way to free a seat of each class.
func (t *table) plan() {
	freeing := t.freeing[:t.classes]
	for class := range freeing {
		freeing[class] = math.Inf(1)
	}
	for seat, c := range t.holder[:t.seats] {
		class, saving := t.class[seat], t.vacancy
		if c != nil {
			if saving = c.costs[class]; c.forced {
				continue
			}
		}
		if -saving < freeing[class] {
			freeing[class], t.seat[class], t.to[class] = -saving, int8(seat), -1
		}
	}
	// A move must gain more than rounding could, or two moves might lead to each other.
	noise := t.vacancy * 1e-13
	for changed := true; changed; {
		changed, t.cheapest = false, math.Inf(1)
		for _, f := range freeing {
			if f < t.cheapest {
				t.cheapest = f
			}
		}
		for seat, c := range t.holder[:t.seats] {
			class := t.class[seat]
			if c == nil || t.cheapest+c.detour(class) >= freeing[class] {
				continue
			}
			if change, to := t.margin(c); change-c.costs[class] < freeing[class]-noise {
				freeing[class], t.seat[class], t.to[class], changed = change-c.costs[class], int8(seat), int8(to), true
			}
		}
	}
}

// total is the holders' costs, with the price of each empty seat.
func (t *table) total() float64 {
	sum := float64(t.vacant) * t.vacancy
	for seat, c := range t.holder[:t.seats] {
		if c != nil {
			sum += c.costs[t.class[seat]]
		}
	}
	return sum
}
