package region

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/shards"
)

const (
	// Recent means the last so many periods.
	periods = 30
	period  = 10 * time.Second
	// Waits are counted in bins that are this many to a doubling, from a twentieth of a second.
	binsPerDoubling = 8
	waitBins        = 24 * binsPerDoubling
	shortestWaitS   = 0.05

	latestMatches = 8
	waitingSample = 1000
	// shortShare is the part of its demand under which a role's supply is short.
	shortShare = 0.75
)

// recent sums up a region's last minutes, in fixed memory.
type recent struct {
	roles   []string
	demand  []float64 // each role's share of a match's seats
	least   int       // arrivals from which a role can be called short
	periods [periods]*tally
	since   time.Time       // the first arrival
	latest  []*domain.Match // oldest first
}

type tally struct {
	number                        int64
	matches, aborted, even, short int
	seats, primary, autofill      int
	gap                           float64
	waits                         [waitBins]int32
	arrivals                      int
	picks                         [domain.MaxRoles]float64
	sites                         map[string]siteTally
}

type siteTally struct {
	matches, seats int
	ping           float64
}

func (t *tally) played(site string, more siteTally) {
	if t.sites == nil {
		t.sites = map[string]siteTally{}
	}
	was := t.sites[site]
	t.sites[site] = siteTally{was.matches + more.matches, was.seats + more.seats, was.ping + more.ping}
}

func newRecent(q *domain.Queue) recent {
	r := recent{roles: q.RoleNames(), least: q.Seats()}
	r.demand = make([]float64, len(r.roles))
	for _, team := range q.Shape() {
		for _, role := range team.Roles {
			r.demand[slices.Index(r.roles, role)] += 1 / float64(q.MatchSeats())
		}
	}
	return r
}

func (r *recent) at(now time.Time) *tally {
	number := now.UnixNano() / int64(period)
	slot := &r.periods[number%periods]
	if *slot == nil || (*slot).number != number {
		*slot = &tally{number: number}
	}
	return *slot
}

func (r *recent) arrived(t *domain.Ticket, now time.Time) {
	if r.since.IsZero() {
		r.since = now
	}
	r.supply(r.at(now), t)
}

func (r *recent) supply(tally *tally, t *domain.Ticket) {
	for i := range t.Players {
		tally.arrivals++
		p := &t.Players[i]
		if role := slices.Index(r.roles, p.PrimaryRole); role >= 0 {
			tally.picks[role]++
			continue
		}
		seats := 0.0 // a player with several first picks supplies each of their seats alike
		for role, name := range r.roles {
			if p.Fit(name) == domain.FitPrimary {
				seats += r.demand[role]
			}
		}
		for role, name := range r.roles {
			if p.Fit(name) == domain.FitPrimary {
				tally.picks[role] += r.demand[role] / seats
			}
		}
	}
}

// list shows a match among the latest. One that was given says nothing of the queue, so it is in no tally.
func (r *recent) list(m *domain.Match) {
	r.latest = append(r.latest[max(0, len(r.latest)+1-latestMatches):], m)
}

func (r *recent) matched(m *domain.Match, now time.Time) {
	r.list(m)
	tally := r.at(now)
	tally.matches++
	tally.gap += m.TeamGap()
	if m.EvenParties() {
		tally.even++
	}
	tally.short += min(m.OpenSeats, 1)
	played := siteTally{matches: 1}
	for _, seat := range m.Seats {
		played.seats++
		played.ping += seat.LatencyMS
		tally.waits[min(int(binsPerDoubling*math.Log2(max(1, seat.WaitS/shortestWaitS))), waitBins-1)]++
		switch seat.Fit {
		case domain.FitPrimary:
			tally.primary++
		case domain.FitAutofill:
			tally.autofill++
		}
	}
	tally.seats += played.seats
	if m.Site != "" {
		tally.played(m.Site, played)
	}
}

// aborted takes a match out of the count of those that formed, if it is still in it.
func (r *recent) aborted(m *domain.Match) {
	number := m.MatchedAt.UnixNano() / int64(period)
	t := r.periods[number%periods]
	counted := !m.Given && t != nil && t.number == number
	if counted && t.aborted < t.matches {
		t.aborted++
	}
	r.latest = slices.DeleteFunc(r.latest, func(other *domain.Match) bool { return other.ID == m.ID })
}

func (r *recent) sum(now time.Time) (sum tally) {
	for _, t := range r.periods {
		if t == nil || t.number <= now.UnixNano()/int64(period)-periods {
			continue
		}
		sum.matches += t.matches
		sum.even += t.even
		sum.gap += t.gap
		sum.arrivals += t.arrivals
		sum.seats += t.seats
		sum.primary += t.primary
		sum.autofill += t.autofill
		sum.short += t.short
		sum.aborted += t.aborted
		for site, played := range t.sites {
			sum.played(site, played)
		}
		for i, n := range t.waits {
			sum.waits[i] += n
		}
		for i, n := range t.picks {
			sum.picks[i] += n
		}
	}
	return sum
}

// describe fills in the parts of a region's statistics that look back, and returns what was played at each site.
func (r *recent) describe(now time.Time, waiting *shards.View, stats *domain.RegionStats) map[string]siteTally {
	t := r.sum(now)
	least := r.least
	if t.matches > 0 {
		covered := min(max(now.Sub(r.since), period), (periods-1)*period+time.Duration(now.UnixNano())%period)
		stats.Recent = domain.RecentStats{
			Matches:          t.matches - t.aborted,
			Aborted:          t.aborted,
			MatchesPerMinute: round(float64(t.matches-t.aborted) / covered.Minutes()),
			WaitP50S:         t.wait(0.5),
			WaitP90S:         t.wait(0.9),
			WaitP99S:         t.wait(0.99),
			TeamGap:          round(t.gap / float64(t.matches)),
			PrimaryPct:       percent(float64(t.primary), t.seats), AutofillPct: percent(float64(t.autofill), t.seats),
			EvenPartiesPct: percent(float64(t.even), t.matches), ShortPct: percent(float64(t.short), t.matches),
		}
	}
	if t.arrivals < least && waiting.Len() > 0 { // those who wait are then the better sign of what is short
		t.arrivals = 0
		t.picks = [domain.MaxRoles]float64{}
		for e := range waiting.Oldest() {
			r.supply(&t, e.Ticket)
			if t.arrivals >= waitingSample {
				break
			}
		}
		least = 1
	}
	stats.Roles, stats.ShortRoles = []domain.RoleStats{}, []string{}
	for i, role := range r.roles {
		stats.Roles = append(stats.Roles, domain.RoleStats{
			Role:      role,
			SupplyPct: percent(t.picks[i], t.arrivals),
			DemandPct: percent(r.demand[i], 1),
		})
	}
	scarcest := func(a, b domain.RoleStats) int { return cmp.Compare(a.SupplyPct/a.DemandPct, b.SupplyPct/b.DemandPct) }
	for _, role := range slices.SortedStableFunc(slices.Values(stats.Roles), scarcest) {
		if t.arrivals >= least && role.SupplyPct < shortShare*role.DemandPct {
			stats.ShortRoles = append(stats.ShortRoles, role.Role)
		}
	}
	return t.sites
}

// wait returns a quantile of the waits, to within 5%.
func (t *tally) wait(quantile float64) float64 {
	bin := 0
	left := quantile * float64(t.seats)
	for ; bin < waitBins-1 && left > float64(t.waits[bin]); bin++ {
		left -= float64(t.waits[bin])
	}
	return math.Round(10*shortestWaitS*math.Exp2((float64(bin)+0.5)/binsPerDoubling)) / 10
}

func percent(part float64, whole int) float64 { return round(100 * part / float64(max(whole, 1))) }
