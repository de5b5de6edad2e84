package estimate

import (
	"math"

	"github.com/muster/muster/domain"
)

// An axis counts the waiting players along a factor that limits who can meet.
type axis struct {
	factor  int
	width   float64 // of a cell
	window  domain.Window
	waiting [math.MaxUint8 + 1]int32
}

// A crowd is where the waiting players are. It looks along one axis at a time and
// in whole cells, so it may see neighbours that the search does not, but never misses any.
type crowd struct {
	axes  []axis
	least int // players in a match
}

func newCrowd(q *domain.Queue) crowd {
	c := crowd{least: q.FewestPlayers(), axes: []axis{
		{factor: byCell, width: cellMMR, window: q.MMRWindow},
	}}
	if len(q.Sites) == 0 {
		c.axes = append(c.axes, axis{factor: byLatency, width: cellLatencyMS, window: q.LatencyWindow})
	}
	return c
}

func (c *crowd) add(k keys, players int32) {
	for i := range c.axes {
		c.axes[i].waiting[k[c.axes[i].factor]] += players
	}
}

// reach returns the cells that a window touches after a wait.
func (a *axis) reach(k keys, wait int64) (from, to int) {
	own := int(k[a.factor])
	window := a.window.After(float64(wait) / 1e9)
	cells := int(min(math.Ceil(window/a.width), math.MaxUint8))
	return max(own-cells, 0), min(own+cells, math.MaxUint8)
}

// holds reports whether so many players wait in reach.
func (a *axis) holds(players int, k keys, wait int64) bool {
	if int(a.waiting[k[a.factor]]) >= players {
		return true
	}
	from, to := a.reach(k, wait)
	for cell := from; cell <= to && players > 0; cell++ {
		players -= int(a.waiting[cell])
	}
	return players <= 0
}

// hasMatched reports whether matches have formed in reach.
func (a *axis) hasMatched(t *table, k keys, wait int64) bool {
	cells := t.Factors[a.factor]
	from, to := a.reach(k, wait)
	for key := from; key <= min(to, len(cells)-1); key++ {
		if cells[key] != nil && cells[key].matched() {
			return true
		}
	}
	return false
}

// holds reports whether so many players wait in a ticket's reach on every axis.
func (c *crowd) holds(players int, k keys, wait int64) bool {
	for i := range c.axes {
		if !c.axes[i].holds(players, k, wait) {
			return false
		}
	}
	return true
}

// mayMatch reports whether a ticket reaches, on every axis, enough players for a match or a place where matches
// have formed.
func (c *crowd) mayMatch(t *table, k keys, wait int64) bool {
	for i := range c.axes {
		if a := &c.axes[i]; !a.holds(c.least, k, wait) && !a.hasMatched(t, k, wait) {
			return false
		}
	}
	return true
}
