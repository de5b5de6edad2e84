package region

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

const (
	// failingAfter is how many tries in a row must fail at a site for placement to count as failing there.
	failingAfter = 3
	// failureLasts is how long a site counts as failing with no news of it.
	failureLasts = 5 * time.Minute
)

// sitePause is how long no match forms at a site after one found no server there. The next then probes it.
var sitePause = backoff.Backoff{First: 2 * time.Second, Last: 30 * time.Second}

// sites is what a region knows of where its matches are played. A queue without any has the one site "".
type sites struct {
	// used counts the live tickets with a ping to each. It is nil unless tickets name the sites.
	used map[string]int
	// preferred counts the searching tickets whose best site each is.
	preferred map[string]int
	failed    map[string]*siteFailure
	// paused is as the last search was told, in order.
	paused []string
}

// siteFailure is what has gone wrong at a site since a server was last found there.
type siteFailure struct {
	failures, pauses int
	latest, until    time.Time
}

// An Outage is news that placement keeps failing at a site, or has ceased to.
type Outage struct {
	Site  string
	Cause string // empty once it is over
}

func newSites(q *domain.Queue) sites {
	s := sites{failed: map[string]*siteFailure{}, preferred: map[string]int{}}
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

func (s *sites) failing(site string) bool {
	return s.failed[site] != nil && s.failed[site].failures >= failingAfter
}

func (c *Core) failureAt(site string) *siteFailure {
	t := cmp.Or(c.sites.failed[site], new(siteFailure))
	c.sites.failed[site] = t
	t.latest = c.now
	return t
}

// failed counts tries that found no server at a site, and reports whether placement is failing there.
func (c *Core) failed(site, cause string, tries int) bool {
	t := c.failureAt(site)
	was := t.failures
	t.failures += tries
	if was < failingAfter && t.failures >= failingAfter {
		c.ready.Outages = append(c.ready.Outages, Outage{site, cause})
	}
	return t.failures >= failingAfter
}

// pauseSite keeps new matches from a site. Those that fail together lengthen the pause once.
func (c *Core) pauseSite(site string) {
	t := c.failureAt(site)
	if !c.now.Before(t.until) {
		t.pauses++
		t.until = c.now.Add(sitePause.After(t.pauses))
	}
}

func (c *Core) recovered(site string) {
	if c.sites.failing(site) {
		c.ready.Outages = append(c.ready.Outages, Outage{Site: site})
	}
	delete(c.sites.failed, site)
}

// reviewSites brings the list of paused sites up to date, and reports whether it changed.
func (c *Core) reviewSites() (changed bool) {
	if len(c.sites.failed)+len(c.sites.paused) == 0 {
		return false
	}
	var paused []string
	for _, site := range slices.Sorted(maps.Keys(c.sites.failed)) {
		if t := c.sites.failed[site]; c.now.Sub(t.latest) > failureLasts {
			c.recovered(site)
		} else if c.now.Before(t.until) {
			paused = append(paused, site)
		}
	}
	changed = !slices.Equal(paused, c.sites.paused)
	c.sites.paused = paused
	return changed
}

// held reports whether no match may form at all for now.
func (s *sites) held() bool { return slices.Contains(s.paused, "") }
