package shards

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// A Sight is the tickets that someone looks for: those in a rectangle and, on a
// plane of sites, to which one of some sites is open by a time.
type Sight struct {
	Rect
	sites uint64 // 0 for any
	until int64
}

// Join returns a sight that has all of both.
func (s Sight) Join(other Sight) Sight {
	both := Sight{s.Rect.Join(other.Rect), s.sites | other.sites, max(s.until, other.until)}
	if s.sites == 0 || other.sites == 0 {
		both.sites = 0
	}
	return both
}

// Sees reports whether a ticket is in a sight.
func (p *Plane) Sees(s *Sight, e *search.Entry) bool {
	return s.Holds(pointOf(e)) && (s.sites == 0 || e.OpenSites(p.sited, e.WaitS(s.until))&s.sites != 0)
}

// SightOf returns where an arrival could help a sleeper.
func (p *Plane) SightOf(s *search.Sleeper) Sight {
	sight := Sight{Rect: pointOf(s.Anchor).Around(Point{s.MMR, s.Latency})}
	if p.sited != nil {
		sight.sites, sight.until = s.Sites, s.Until
	}
	return sight
}

// Near returns the place of a player who is not queued, and the tickets near them. On a plane of
// sites those are within a column, and have from the start a site that would be open to the player too.
// Pings are as [domain.Queue.NormalisePings] returns them.
func (p *Plane) Near(at Point, pings map[string]float64) (Point, Sight) {
	if p.sited == nil {
		return at, Sight{Rect: p.neighbourhood(at)}
	}
	at.Y = 0
	least := math.Inf(1)
	for _, site := range slices.Sorted(maps.Keys(pings)) {
		if pings[site] < least {
			least = pings[site]
			at.Y = float64(p.Row(site))
		}
	}
	sight := Sight{Rect: p.neighbourhood(at), until: math.MinInt64}
	for site, ms := range pings {
		if ms == least || ms <= min(least+p.sited.ExtraPing.After(0), p.sited.MaxPing.After(0)) {
			sight.sites |= search.SiteBit(p.sited, site)
		}
	}
	return at, sight
}

// Locate returns the point by which a ticket belongs to a cell.
func (p *Plane) Locate(e *search.Entry) Point {
	if p.sited == nil {
		return pointOf(e)
	}
	best, _ := e.Sites()
	return Point{e.MMR, float64(p.Row(best))}
}

// Row returns a site's row on a plane of sites. Where a queue takes any name, sites may share one.
func (p *Plane) Row(site string) int { return bits.TrailingZeros64(search.SiteBit(p.sited, site)) }

// Sites names each row, given the sites in use if the queue takes any name. Sites
// that share a row are joined by commas. It is nil on a plane of latencies.
func (p *Plane) Sites(used []string) []string {
	if p.sited == nil {
		return nil
	}
	if !slices.Contains(p.sited.Sites, domain.AnySite) {
		return slices.Clone(p.sited.Sites)
	}
	names := make([]string, p.Rows)
	for _, site := range slices.Sorted(slices.Values(used)) {
		if name := &names[p.Row(site)]; *name == "" {
			*name = site
		} else {
			*name += ", " + site
		}
	}
	return names
}
