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
		{factor: bySameTags, width: 1},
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

func (c *crowd) empty() {
	for i := range c.axes {
		clear(c.axes[i].waiting[:])
	}
}

// A spot is where a ticket is, and which cells of MMR it lets in.
type spot struct {
	keys
	ownRange
	// own counts its players, if they are among those who wait.
	own int
}

// reach returns the cells that a window touches after a wait.
func (a *axis) reach(k spot, wait int64) (from, to int) {
	own := int(k.keys[a.factor])
	window := a.window.After(float64(wait) / 1e9)
	cells := int(min(math.Ceil(window/a.width), math.MaxUint8))
	from, to = max(own-cells, 0), min(own+cells, math.MaxUint8)
	if a.factor == byCell && k.key != 0 {
		return max(from, int(k.from)), min(to, int(k.to))
	}
	return from, to
}

// holds reports whether so many players wait in reach.
func (a *axis) holds(players int, k spot, wait int64) bool {
	home := int(k.keys[a.factor])
	if a.factor == byCell && !k.has(home) {
		players -= k.own
	} else if int(a.waiting[home]) >= players {
		return true
	}
	from, to := a.reach(k, wait)
	for cell := from; cell <= to && players > 0; cell++ {
		players -= int(a.waiting[cell])
	}
	return players <= 0
}

// hasMatched reports whether matches have formed in reach.
func (a *axis) hasMatched(t *table, k spot, wait int64) bool {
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
func (c *crowd) holds(players int, k spot, wait int64) bool {
	for i := range c.axes {
		if !c.axes[i].holds(players, k, wait) {
			return false
		}
	}
	return true
}

// mayMatch reports whether a ticket reaches, on every axis, enough players for a match or a place where matches
// have formed.
func (c *crowd) mayMatch(t *table, k spot, wait int64) bool {
	for i := range c.axes {
		if a := &c.axes[i]; !a.holds(c.least, k, wait) && !a.hasMatched(t, k, wait) {
			return false
		}
	}
	return true
}
