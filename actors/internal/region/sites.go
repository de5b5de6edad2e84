package region

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// sites is what a region knows of where its matches are played. A queue without any has the one site "".
type sites struct {
	// used counts the live tickets with a ping to each. It is nil unless tickets name the sites.
	used map[string]int
	// preferred counts the searching tickets whose best site each is.
	preferred map[string]int
	failed    map[string]*siteFailure
	// paused is as the last search was told, in order.
	paused []string
	// servedAt is when each last gave a server. It is kept for as long as a match is forming there.
	servedAt map[string]time.Time
	// slowest is how long a first try has lately taken, at most, to find a server.
	slowest time.Duration
}

func newSites(q *domain.Queue) sites {
	s := sites{failed: map[string]*siteFailure{}, preferred: map[string]int{}, servedAt: map[string]time.Time{}}
	if slices.Contains(q.Sites, domain.AnySite) {
		s.used = map[string]int{}
	}
	return s
}

func count(counts map[string]int, name string, by int) {
	counts[name] += by
	if counts[name] == 0 {
		delete(counts, name)
	}
}

// pings yields the sites that all of a ticket's players gave.
func pings(t *domain.TicketRequest, yield func(site string)) {
	for site := range t.Players[0].Pings {
		if _, ok := t.Ping(site); ok {
			yield(site)
		}
	}
}

func (s *sites) use(t *domain.TicketRequest, by int) {
	if s.used != nil {
		pings(t, func(site string) { count(s.used, site, by) })
	}
}

// busiest lists, in order, the sites that statistics name of those in use. Tickets can name new ones without end.
func (s *sites) busiest() []string {
	names := slices.SortedFunc(maps.Keys(s.used), func(a, b string) int {
		return cmp.Or(s.preferred[b]-s.preferred[a], s.used[b]-s.used[a], cmp.Compare(a, b))
	})
	names = names[:min(len(names), domain.MaxSites)]
	slices.Sort(names)
	return names
}

func (s *sites) prefer(e *search.Entry, by int) {
	if best, _ := e.Sites(); best != "" {
		count(s.preferred, best, by)
	}
}
