package band

import (
	"slices"

	"github.com/muster/muster/shards"
)

// A watcherSet holds watchers, with those of one sight together, so that a change is tested once for them all.
type watcherSet struct {
	plane    *shards.Plane
	sights   []shards.Sight // only ever appended to or replaced, since notices share it
	watchers [][]*Watcher   // by sight
}

func (s *watcherSet) admit(watchers []*Watcher) {
	for _, w := range watchers {
		i := slices.Index(s.sights, w.sees)
		if i < 0 {
			i = len(s.sights)
			s.sights = append(s.sights, w.sees)
			s.watchers = append(s.watchers, nil)
		}
		s.watchers[i] = append(s.watchers[i], w)
	}
}

// prune forgets the watchers that have ended.
func (s *watcherSet) prune() {
	next := watcherSet{plane: s.plane}
	for i, watchers := range s.watchers {
		watchers = slices.DeleteFunc(watchers, (*Watcher).ended)
		if len(watchers) > 0 {
			next.sights = append(next.sights, s.sights[i])
			next.watchers = append(next.watchers, watchers)
		}
	}
	*s = next
}

func (s *watcherSet) tell(changes []change) {
	var seen []news
	for i := range s.sights {
		seen = seen[:0]
		for j := range changes {
			if c := &changes[j]; !c.quiet && !c.again && s.plane.Sees(&s.sights[i], c.entry) {
				seen = append(seen, news{c.entry, c.arrived})
			}
		}
		if len(seen) > 0 {
			for _, w := range s.watchers[i] {
				w.offer(seen)
			}
		}
	}
}
