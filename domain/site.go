package domain

import (
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	// AnySite, as a queue's only site, lets tickets name the sites.
	AnySite = "*"
	// GlobalRegion is the region of a ticket that names none, in a queue with sites.
	GlobalRegion = "GLOBAL"
)

// Site returns a site's name as the rules spell it, or folded if they allow any.
func (q *Queue) Site(name string) (string, bool) {
	if len(q.Sites) == 1 && q.Sites[0] == AnySite {
		if checkName(name) != nil {
			return "", false
		}
		name = Fold(name)
		return name, name != AnySite && checkName(name) == nil
	}
	return spelling(q.Sites, name)
}

// Ping returns a normalised ticket's ping to a site, which is its worst player's.
// A site that one of them left out is closed to it.
func (t *TicketRequest) Ping(site string) (ms float64, ok bool) {
	for i := range t.Players {
		ping, ok := t.Players[i].Pings[site]
		if !ok {
			return 0, false
		}
		ms = max(ms, ping)
	}
	return ms, true
}

// BestSite returns the site with a normalised ticket's lowest ping, the first by name of equals, or "" if it has none.
func (t *TicketRequest) BestSite() (best string) {
	if len(t.Players) == 0 || t.Players[0].Pings == nil {
		return ""
	}
	least := 0.0
	for site := range t.Players[0].Pings {
		ms, ok := t.Ping(site)
		better := best == "" || ms < least || ms == least && site < best
		if ok && better {
			best, least = site, ms
		}
	}
	return best
}

func (q *Queue) checkSites() *Error {
	switch {
	case len(q.Sites) > MaxSites:
		return tooMany(len(q.Sites), MaxSites).In("sites")
	case len(q.Sites) > 1 && slices.Contains(q.Sites, AnySite):
		return ErrInvalid.Errorf("%q allows any name, so it stands alone", AnySite).In("sites")
	}
	return checkNames(q.Sites, false).in("sites")
}

// NormalisePings returns the pings to the queue's sites, in the rules' spelling, and
// the best of them. The map is the one given if that needed no change.
func (q *Queue) NormalisePings(given map[string]float64) (pings map[string]float64, best float64, err error) {
	pings, best, wrong := q.normalisePings(given)
	if wrong != nil {
		return nil, 0, wrong.In("pings")
	}
	return pings, best, nil
}

func (q *Queue) normalisePings(given map[string]float64) (pings map[string]float64, best float64, err *Error) {
	switch {
	case len(given) == 0:
		return nil, 0, ErrInvalid.Errorf("is missing; this queue has sites, so give the milliseconds to each, by its name")
	case len(given) > MaxSites:
		return nil, 0, tooMany(len(given), MaxSites)
	}
	best = math.Inf(1)
	clean := true
	for name, ms := range given {
		site, known := q.Site(name)
		best = min(best, ms)
		clean = clean && known && site == name && isPing(ms)
	}
	if clean {
		return given, best, nil
	}
	pings = make(map[string]float64, len(given))
	best = math.Inf(1)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if err := checkName(name); err != nil {
			return nil, 0, ErrInvalid.Errorf("a site's name %s", err.Message)
		}
		if !isPing(given[name]) {
			return nil, 0, ErrInvalid.Errorf("%v is not a number of milliseconds from 0 up", given[name]).In(name)
		}
		if site, known := q.Site(name); known {
			if _, twice := pings[site]; twice {
				return nil, 0, ErrInvalid.Errorf("is given twice").In(site)
			}
			pings[site] = given[name]
			best = min(best, given[name])
		}
	}
	if len(pings) == 0 {
		return nil, 0, ErrInvalid.Errorf("has none of this queue's sites: %s", strings.Join(q.Sites, ", "))
	}
	return pings, best, nil
}

func isPing(ms float64) bool { return ms >= 0 && ms <= math.MaxFloat64 }

// checkSomeSiteOpens needs only max_ping, since extra_ping never closes a ticket's best site.
func (q *Queue) checkSomeSiteOpens(t *TicketRequest) *Error {
	best := math.Inf(1)
	if site := t.BestSite(); site != "" {
		best, _ = t.Ping(site)
	}
	if best <= q.MaxPing.Final() {
		return nil
	}
	// The player at fault is the first with whom the party has no site left.
	before := TicketRequest{Players: t.Players[:len(t.Players)-1]}
	if len(before.Players) > 0 {
		if err := q.checkSomeSiteOpens(&before); err != nil {
			return err
		}
	}
	err := ErrInvalid.Errorf("no site can ever open to this ticket: its best ping is %v ms, and max_ping ends at %v",
		best, q.MaxPing.Final())
	if math.IsInf(best, 1) {
		err = ErrInvalid.Errorf("no site can ever open to this ticket: its players have none in common")
	}
	return inPlayer(len(t.Players)-1, err.In("pings"))
}
