package band

import (
	"slices"

	"github.com/muster/muster/shards"
)

// A gallery holds watchers, with those of one sight together, so that a change is tested once for them all.
type gallery struct {
	plane    *shards.Plane
	sights   []shards.Sight // only ever appended to or replaced, since notices share it
	watchers [][]*Watcher   // by sight
}

func (g *gallery) admit(watchers []*Watcher) {
	for _, w := range watchers {
		i := slices.Index(g.sights, w.sees)
		if i < 0 {
			i = len(g.sights)
			g.sights = append(g.sights, w.sees)
			g.watchers = append(g.watchers, nil)
		}
		g.watchers[i] = append(g.watchers[i], w)
	}
}

// prune forgets the watchers that have ended.
func (g *gallery) prune() {
	next := gallery{plane: g.plane}
	for i, watchers := range g.watchers {
		watchers = slices.DeleteFunc(watchers, (*Watcher).ended)
		if len(watchers) > 0 {
			next.sights = append(next.sights, g.sights[i])
			next.watchers = append(next.watchers, watchers)
		}
	}
	*g = next
}

func (g *gallery) tell(changes []change) {
	var seen []news
	for i := range g.sights {
		seen = seen[:0]
		for j := range changes {
			if c := &changes[j]; !c.quiet && !c.again && g.plane.Sees(&g.sights[i], c.entry) {
				seen = append(seen, news{c.entry, c.arrived})
			}
		}
		if len(seen) > 0 {
			for _, w := range g.watchers[i] {
				w.offer(seen)
			}
		}
	}
}
