package meter

import (
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/muster/muster/domain"
)

var (
	waitSeconds  = []float64{1, 2, 5, 10, 20, 30, 45, 60, 120, 300, 900}
	placeSeconds = []float64{0.01, 0.05, 0.1, 0.5, 1, 5, 10, 30, 60, 120}
	gapMMR       = []float64{1, 2, 4, 7, 15, 30, 60, 120}
	spreadMMR    = []float64{25, 50, 100, 150, 200, 300, 500, 1000}
	pingSeconds  = []float64{0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.25}

	abortReasons = []domain.Reason{
		domain.ReasonDeclined,
		domain.ReasonNoAnswer,
		domain.ReasonPlacementFailed,
		domain.ReasonDodged,
	}
)

// maxLabels is how many sites, or rules, a region tells apart. Tickets can name new sites without end.
const maxLabels = 2 * domain.MaxSites

// Region is the metrics of one region. They are a set of their own, so that they can go with it.
type Region struct {
	Created, Cancelled, TimedOut *metrics.Counter
	Broadcasts, PlacementRetries *metrics.Counter
	Formed, Joined               *metrics.Counter
	Search                       *metrics.FloatCounter
	Tick, Placement              *metrics.PrometheusHistogram

	meter  *Meter
	set    *metrics.Set
	labels string
	users  int // under the meter's lock

	owned, tickets, players         *metrics.Gauge
	accepting, placing              *metrics.Gauge
	oldest                          atomic.Int64
	ready, uneven, short, openSeats *metrics.Counter
	seats                           map[domain.Fit]*metrics.Counter
	wait, gap, spread               *metrics.PrometheusHistogram

	mu    sync.Mutex
	sites map[string]*site
	rules map[string]*rule
}

type rule struct {
	timeouts *metrics.Counter
	held     *metrics.Gauge
	failures *metrics.Counter
}

type site struct {
	matches *metrics.Counter
	ping    *metrics.PrometheusHistogram
	failing *metrics.Gauge
}

// Region returns a region's metrics, which go on from any earlier ones of that name. They must be released.
func (m *Meter) Region(queue, region string) *Region {
	labels := fmt.Sprintf(`queue="%s",region="%s"`, Label(queue), Label(region))
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.regions[labels] == nil {
		m.regions[labels] = m.newRegion(labels)
	}
	m.regions[labels].users++
	return m.regions[labels]
}

func (m *Meter) newRegion(labels string) *Region {
	r := &Region{
		meter:  m,
		set:    metrics.NewSet(),
		labels: labels,
		seats:  map[domain.Fit]*metrics.Counter{},
		sites:  map[string]*site{},
		rules:  map[string]*rule{},
	}
	r.Created = r.counter("tickets_created_total", "")
	r.Cancelled = r.counter("tickets_cancelled_total", "")
	r.TimedOut = r.counter("tickets_timed_out_total", "")
	r.Broadcasts = r.counter("band_broadcasts_total", "")
	r.PlacementRetries = r.counter("placement_retries_total", "")
	r.Joined = r.counter("players_joined_total", "")
	r.Search = r.set.NewFloatCounter(r.name("search_seconds_total", ""))
	r.Tick = r.histogram("tick_seconds", "", workSeconds)
	r.Placement = r.histogram("placement_seconds", "", placeSeconds)
	r.owned = r.gauge("region_owned", "")
	r.tickets = r.gauge("waiting_tickets", "")
	r.players = r.gauge("waiting_players", "")
	r.accepting = r.gauge("accepting_players", "")
	r.placing = r.gauge("placing_players", "")
	r.Formed = r.counter("matches_total", "")
	r.ready = r.counter("matches_ready_total", "")
	r.uneven = r.counter("matches_uneven_parties_total", "")
	r.short = r.counter("matches_short_total", "")
	r.openSeats = r.counter("open_seats_total", "")
	r.wait = r.histogram("wait_seconds", "", waitSeconds)
	r.gap = r.histogram("team_gap_mmr", "", gapMMR)
	r.spread = r.histogram("match_spread_mmr", "", spreadMMR)
	r.set.NewGauge(r.name("oldest_wait_seconds", ""), func() float64 {
		since := r.oldest.Load()
		if r.tickets.Get() > 0 {
			return max(0, m.now().Sub(time.Unix(0, since)).Seconds())
		}
		return 0
	})
	for _, fit := range []domain.Fit{domain.FitPrimary, domain.FitSecondary, domain.FitAutofill} {
		r.seats[fit] = r.counter("seats_total", label("fit", string(fit)))
	}
	for _, reason := range abortReasons {
		r.counter("matches_aborted_total", label("reason", string(reason)))
	}
	r.gauge("placement_failing", "")
	return r
}

func label(name, value string) string { return "," + name + `="` + Label(value) + `"` }

func (r *Region) name(metric, more string) string {
	return "muster_" + metric + "{" + r.labels + more + "}"
}

func (r *Region) counter(metric, more string) *metrics.Counter {
	return r.set.GetOrCreateCounter(r.name(metric, more))
}

func (r *Region) gauge(metric, more string) *metrics.Gauge {
	return r.set.GetOrCreateGauge(r.name(metric, more), nil)
}

func (r *Region) histogram(metric, more string, buckets []float64) *metrics.PrometheusHistogram {
	return r.set.GetOrCreatePrometheusHistogramExt(r.name(metric, more), buckets)
}

// Release says that an owner is done with the region.
// After the last its gauges are zero, or if it is gone its metrics go too.
func (r *Region) Release(gone bool) {
	r.meter.mu.Lock()
	defer r.meter.mu.Unlock()
	r.users--
	if r.users > 0 {
		return
	}
	r.Set(0, 0, time.Time{})
	r.Pending(0, 0)
	r.owned.Set(0)
	r.HoldingBack(nil)
	r.ForgetOutages()
	if gone {
		delete(r.meter.regions, r.labels)
	}
}

// Set says what is searching in a region that is owned here, and since when the first in line has been.
func (r *Region) Set(tickets, players int, oldest time.Time) {
	r.oldest.Store(oldest.UnixNano())
	r.owned.Set(1)
	r.tickets.Set(float64(tickets))
	r.players.Set(float64(players))
}

// Pending says how many players are in a ready check, and how many wait for a server.
func (r *Region) Pending(accepting, placing int) {
	r.accepting.Set(float64(accepting))
	r.placing.Set(float64(placing))
}

// Aborted counts a match that was.
func (r *Region) Aborted(reason domain.Reason) {
	r.counter("matches_aborted_total", label("reason", string(reason))).Inc()
}

// Started counts a match that has become ready, with its waits and its quality.
func (r *Region) Started(m *domain.Match) {
	r.ready.Inc()
	if !m.EvenParties() {
		r.uneven.Inc()
	}
	r.short.Add(min(m.OpenSeats, 1))
	r.openSeats.Add(m.OpenSeats)
	var at *site
	if m.Site != "" {
		at = r.site(m.Site)
		at.matches.Inc()
	}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, seat := range m.Seats {
		r.seats[seat.Fit].Inc()
		r.wait.Update(seat.WaitS)
		lowest, highest = min(lowest, seat.MMR), max(highest, seat.MMR)
		if at != nil {
			at.ping.Update(seat.LatencyMS / 1000)
		}
	}
	r.gap.Update(m.TeamGap())
	r.spread.Update(highest - lowest)
}

// bounded returns what is kept under a name, which it makes if need be. Past the limit all new names are "other".
func bounded[V any](r *Region, kept map[string]*V, name string, create func(name string) *V) *V {
	r.mu.Lock()
	defer r.mu.Unlock()
	if kept[name] == nil && len(kept) >= maxLabels {
		name = "other"
	}
	if kept[name] == nil {
		kept[name] = create(name)
	}
	return kept[name]
}

func (r *Region) site(name string) *site {
	return bounded(r, r.sites, name, func(name string) *site {
		at := label("site", name)
		return &site{
			matches: r.counter("site_matches_total", at),
			ping:    r.histogram("site_ping_seconds", at, pingSeconds),
			failing: r.gauge("placement_failing", at),
		}
	})
}

func (r *Region) rule(name string) *rule {
	return bounded(r, r.rules, name, func(name string) *rule {
		named := label("rule", name)
		return &rule{
			timeouts: r.counter("rule_timeouts_total", named),
			held:     r.gauge("rule_held_back_tickets", named),
			failures: r.counter("rule_errors_total", named),
		}
	})
}

// TimedOutBy counts a ticket that timed out under the rule which kept most others from it.
func (r *Region) TimedOutBy(name string) { r.rule(name).timeouts.Inc() }

// Failed counts the times that a rule's expression failed as it ran.
func (r *Region) Failed(name string, times int) { r.rule(name).failures.Add(times) }

// HoldingBack says how many tickets each rule does, and that the others hold none back.
func (r *Region) HoldingBack(byRule map[string]int) {
	for name := range byRule {
		r.rule(name)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, rule := range r.rules {
		rule.held.Set(float64(byRule[name]))
	}
}

// Outage says whether placement is failing at a site, which is empty in a queue without any.
func (r *Region) Outage(site string, failing bool) {
	gauge := r.gauge("placement_failing", "")
	if site != "" {
		gauge = r.site(site).failing
	}
	if failing {
		gauge.Set(1)
	} else {
		gauge.Set(0)
	}
}

// ForgetOutages is for a region that no longer knows of them.
func (r *Region) ForgetOutages() {
	r.Outage("", false)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.sites {
		s.failing.Set(0)
	}
}
