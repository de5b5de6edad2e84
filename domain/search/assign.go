package search

import (
	"math"
	"slices"
)

// An assigner gives each seat a different player at the least total cost, by
// shortest augmenting paths (the Hungarian method).
type assigner struct {
	// After solve: the player on each seat, and the dual price of each seat.
	player [maxSeats]int
	price  [maxSeats]float64

	columns []column
}

type column struct {
	price, distance float64
	seat, via       int32 // who holds this player, and the seat that the path came from
	reached         bool
}

// solve takes one row of players' costs a seat, infinite where a player may
// not sit. It reports whether every seat could be filled.
func (a *assigner) solve(rows [][]float64) bool {
	a.columns = slices.Grow(a.columns[:0], len(rows[0]))[:len(rows[0])]
	for j := range a.columns {
		a.columns[j] = column{seat: -1}
	}
	for seat := range rows {
		end := a.shortestPath(rows, seat)
		if end < 0 {
			return false
		}
		length := a.columns[end].distance
		a.price[seat] = length
		for j := range a.columns {
			if c := &a.columns[j]; c.reached && j != end {
				a.price[c.seat] += length - c.distance
				c.price -= length - c.distance
			}
		}
		for {
			from := a.columns[end].via
			a.columns[end].seat = from
			a.player[from], end = end, a.player[from]
			if int(from) == seat {
				break
			}
		}
	}
	return true
}

// shortestPath returns the free player whom the new seat reaches most cheaply, or -1.
func (a *assigner) shortestPath(rows [][]float64, seat int) int {
	columns := a.columns
	for j := range columns {
		columns[j].distance, columns[j].reached = math.Inf(1), false
	}
	for base := 0.0; ; {
		nearest, least, row := -1, math.Inf(1), rows[seat][:len(columns)]
		for j := range columns {
			c := &columns[j]
			if c.reached {
				continue
			}
			if d := base + row[j] - c.price; d < c.distance {
				c.distance, c.via = d, int32(seat)
			}
			if c.distance < least {
				nearest, least = j, c.distance
			}
		}
		if nearest < 0 {
			return -1
		}
		columns[nearest].reached = true
		if columns[nearest].seat < 0 {
			return nearest
		}
		seat = int(columns[nearest].seat)
		base = least - a.price[seat]
	}
}
