package region

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/shards"
)

const (
	// Recent means the last so many periods.
	periods = 30
	period  = 10 * time.Second

	latestMatches = 8
)

// recent sums up a region's last minutes, in fixed memory. A match counts once it is stored as ready,
// and until it is aborted. One that was given says nothing of the queue, so it is in no tally.
type recent struct {
	demand  demand
	tallies [periods]*tally
	since   time.Time // the first arrival
	latest  []string  // matches, oldest first
	unsaved unsaved
}

// unsaved says what has changed since the figures were last stored.
type unsaved struct{ arrivals, matches bool }

// storedRecent is its part of a lesson. It names no player.
type storedRecent struct {
	Roles   []string  `json:"roles,omitempty"`
	Tallies []*tally  `json:"tallies,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	Latest  []string  `json:"latest,omitempty"`
}

// newRecent goes on from what was stored, which may be nothing. Damage costs no more than a fresh start.
func newRecent(q *domain.Queue, text []byte) *recent {
	r := &recent{demand: demandOf(q)}
	var stored storedRecent
	if json.Unmarshal(text, &stored) != nil {
		return r
	}
	r.since = stored.Since
	r.latest = stored.Latest
	for _, t := range stored.Tallies {
		if t == nil || t.Period < 0 {
			continue
		}
		if !slices.Equal(stored.Roles, r.demand.roles) {
			t.Supply = supply{}
		}
		r.tallies[t.Period%periods] = t
	}
	return r
}

func (r *recent) save() json.RawMessage {
	stored := storedRecent{Roles: r.demand.roles, Since: r.since, Latest: r.latest}
	for _, t := range r.tallies {
		if t != nil {
			stored.Tallies = append(stored.Tallies, t)
		}
	}
	text, _ := json.Marshal(stored) // its numbers are finite
	return text
}

func periodOf(at time.Time) int64 { return at.UnixNano() / int64(period) }

// at returns the tally of a moment, for changing.
func (r *recent) at(now time.Time) *tally {
	number := periodOf(now)
	slot := &r.tallies[number%periods]
	if *slot == nil || (*slot).Period != number {
		*slot = &tally{Period: number}
	}
	return *slot
}

func (r *recent) arrived(t *domain.Ticket, now time.Time) {
	if r.since.IsZero() {
		r.since = now
	}
	r.unsaved.arrivals = true
	r.demand.count(t, &r.at(now).Supply)
}

// list shows a match among the latest.
func (r *recent) list(m *domain.Match) {
	r.unsaved.matches = true
	r.latest = append(r.latest[max(0, len(r.latest)+1-latestMatches):], m.ID)
}

// stored follows the matches among some changes that have been committed.
func (r *recent) stored(updates []store.Change) {
	for _, u := range updates {
		m := u.Match
		if m == nil {
			continue
		}
		if u.New {
			r.list(&m.Match)
		}
		if starts(u) {
			r.unsaved.matches = true
			r.at(m.ReadyAt).Played.count(&m.Match)
		} else if m.State == domain.MatchAborted {
			r.aborted(m)
		}
	}
}

// starts reports whether a change makes a match ready that was found among tickets.
func starts(u store.Change) bool {
	return u.Match != nil && u.Match.State == domain.MatchReady && !u.Updated && !u.Match.Given
}

// aborted counts a match that has been. If it was ready before, it is taken out of those that were played.
func (r *recent) aborted(m *store.Match) {
	r.unsaved.matches = true
	r.latest = slices.DeleteFunc(r.latest, func(id string) bool { return id == m.ID })
	if m.Given {
		return
	}
	r.at(m.EndedAt).Aborted++
	if m.ReadyAt.IsZero() {
		return
	}
	var counted played
	counted.count(asStarted(&m.Match))
	number := periodOf(m.ReadyAt)
	if t := r.tallies[number%periods]; t != nil && t.Period == number && t.Played.mayHold(&counted) {
		t.Played.add(&counted, -1)
	}
}

func (r *recent) sum(now time.Time) (sum tally) {
	for _, t := range r.tallies {
		if t == nil || t.Period <= periodOf(now)-periods {
			continue
		}
		sum.Played.add(&t.Played, 1)
		sum.Aborted += t.Aborted
		sum.Supply.add(&t.Supply)
	}
	return sum
}

// describe fills in the parts of a region's statistics that look back, and returns what was played at each site.
func (r *recent) describe(now time.Time, waiting *shards.View, stats *domain.RegionStats) map[string]siteTally {
	sum := r.sum(now)
	if p := &sum.Played; p.Matches > 0 {
		longest := (periods-1)*period + time.Duration(now.UnixNano())%period
		covered := min(max(now.Sub(r.since), period), longest)
		stats.Recent = domain.RecentStats{
			Matches:          p.Matches,
			MatchesPerMinute: round(float64(p.Matches) / covered.Minutes()),
			WaitP50S:         p.Waits.quantile(0.5),
			WaitP90S:         p.Waits.quantile(0.9),
			WaitP99S:         p.Waits.quantile(0.99),
			TeamGap:          round(max(p.Gap, 0) / float64(p.Matches)),
			PrimaryPct:       percent(float64(p.Primary), p.Seats),
			AutofillPct:      percent(float64(p.Autofill), p.Seats),
			EvenPartiesPct:   percent(float64(p.Even), p.Matches),
			ShortPct:         percent(float64(p.Short), p.Matches),
		}
	}
	stats.Recent.Aborted = sum.Aborted
	r.demand.describe(sum.Supply, waiting, stats)
	return sum.Played.Sites
}

func percent(part float64, whole int) float64 { return round(100 * part / float64(max(whole, 1))) }
