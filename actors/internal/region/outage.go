package region

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/domain"
)

const (
	// failingAfter is how many tries in a row must fail at a site for placement to count as failing there.
	failingAfter = 3
	// stalledAfter is how long a match may wait at a site that gives no server, before that counts as failing too.
	// Tries are few where the placer hangs, or asks for long pauses.
	stalledAfter = 5 * time.Second
	// quietAfter is how long a site still counts as failing once it is open to matches, if none goes there.
	quietAfter = 10 * time.Second
	// failureLasts is how long a site's failures are remembered with no news of it.
	failureLasts = 5 * time.Minute
	// slowestFades is what is left of the slowest answer after each quicker one.
	slowestFades = 0.9
)

// sitePause is how long no match forms at a site after one found no server there. The next then probes it.
var sitePause = backoff.Backoff{First: 2 * time.Second, Last: 30 * time.Second}

// siteFailure is what has gone wrong at a site since a server was last found there.
type siteFailure struct {
	failures, pauses int
	latest, until    time.Time
	failing          bool
}

// An Outage is news that placement keeps failing at a site, or has ceased to.
type Outage struct {
	Site  string
	Cause string // empty once it is over
}

func (s *sites) failing(site string) bool { return s.failed[site] != nil && s.failed[site].failing }

func (s *sites) anyFailing() bool {
	for _, t := range s.failed {
		if t.failing {
			return true
		}
	}
	return false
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
	t.failures += tries
	if !t.failing && t.failures >= failingAfter {
		t.failing = true
		c.ready.Outages = append(c.ready.Outages, Outage{site, cause})
	}
	return t.failing
}

// pauseSite keeps new matches from a site. Those that fail together lengthen the pause once.
func (c *Core) pauseSite(site string) {
	t := c.failureAt(site)
	if !c.now.Before(t.until) {
		t.pauses++
		t.until = c.now.Add(sitePause.After(t.pauses))
	}
}

func (c *Core) endOutage(site string) {
	if c.sites.failing(site) {
		c.sites.failed[site].failing = false
		c.ready.Outages = append(c.ready.Outages, Outage{Site: site})
	}
}

// served notes that a match's site has given it a server.
func (c *Core) served(f *forming) {
	site := f.record.Site
	c.endOutage(site)
	delete(c.sites.failed, site)
	c.sites.servedAt[site] = c.now
	if f.tries.failure == "" {
		faded := time.Duration(slowestFades * float64(c.sites.slowest))
		c.sites.slowest = max(faded, c.now.Sub(f.tries.since))
	}
}

// unserved reports whether a new match waits at a site that has given no server since it asked for one.
func (s *sites) unserved(f *forming) bool {
	placing := f.into == nil && f.record.State == domain.MatchPlacing
	return placing && s.servedAt[f.record.Site].Before(f.tries.since)
}

// stalled is more patient with a first try, if the placer is known to be slow.
func (s *sites) stalled(f *forming, now time.Time) bool {
	patience := stalledAfter
	if f.tries.failure == "" {
		patience = max(patience, 2*s.slowest)
	}
	return s.unserved(f) && now.Sub(f.tries.since) >= patience
}

// reviewPlacements finds the sites that have stalled. A match that was refused at one moves to another if it can.
// It returns the sites of the matches that are forming.
func (c *Core) reviewPlacements() (awaited map[string]bool) {
	awaited = map[string]bool{}
	var stalled []*forming
	for _, f := range c.forming {
		awaited[f.record.Site] = true
		if c.sites.stalled(f, c.now) {
			stalled = append(stalled, f)
		}
	}
	slices.SortFunc(stalled, func(a, b *forming) int { return strings.Compare(a.id, b.id) })
	for _, f := range stalled {
		c.failed(f.record.Site, cmp.Or(f.tries.failure, "no answer has come"), failingAfter)
	}
	for _, f := range stalled {
		if f.tries.failure != "" && c.hasOtherSite(f) {
			c.sealIfFull()
			c.giveUp(f)
		}
	}
	return awaited
}

// reviewSites begins and ends outages, brings the list of paused sites up to date, and reports whether that changed.
func (c *Core) reviewSites() (changed bool) {
	if c.setup.PlacementTimeout == 0 && len(c.sites.failed)+len(c.sites.paused) == 0 {
		return false
	}
	awaited := c.reviewPlacements()
	maps.DeleteFunc(c.sites.servedAt, func(site string, _ time.Time) bool { return !awaited[site] })
	var paused []string
	for _, site := range slices.Sorted(maps.Keys(c.sites.failed)) {
		t := c.sites.failed[site]
		quiet := min(c.now.Sub(t.latest), c.now.Sub(t.until))
		switch {
		case c.now.Before(t.until):
			paused = append(paused, site)
		case awaited[site]:
		case quiet > failureLasts:
			c.endOutage(site)
			delete(c.sites.failed, site)
		case quiet >= quietAfter:
			c.endOutage(site)
		}
	}
	changed = !slices.Equal(paused, c.sites.paused)
	c.sites.paused = paused
	return changed
}

// held reports whether no match may form at all for now.
func (s *sites) held() bool { return slices.Contains(s.paused, "") }
