package estimate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// party returns the entry of so many like players, in a queue with the default rules.
func party(size int, mmr, latencyMS float64, role string) *search.Entry {
	players := slices.Repeat([]domain.Player{{MMR: &mmr, LatencyMS: latencyMS, PrimaryRole: role}}, size)
	return defaultSight.Entry(&domain.Ticket{TicketRequest: domain.TicketRequest{Players: players}, QueuedAt: time.Unix(0, 0)})
}

var (
	defaultSight = search.NewSight(domain.DefaultQueue())
	ordinary     = party(1, 1500, 30, "top")
)

// feed runs twenty minutes of 20 tickets a second. Fate gives each its entry, its wait and whether that ends in a match.
func feed(fate func(*rand.Rand) (*search.Entry, float64, bool)) *Estimator {
	return feedQueue(domain.DefaultQueue(), fate)
}

func feedQueue(q *domain.Queue, fate func(*rand.Rand) (*search.Entry, float64, bool)) *Estimator {
	type step struct {
		at int64
		do func(int64)
	}
	e, random, end := New(q), rand.New(rand.NewPCG(1, 2)), int64(20*time.Minute)
	var steps []step
	for at := int64(0); at < end; at += int64(time.Second / 20) {
		var w *Wait
		p, wait, matched := fate(random)
		steps = append(steps, step{at, func(now int64) { w = e.Follow(queuedAt(p, now), now, now) }})
		if leaves := at + 1 + int64(wait*1e9); leaves < end {
			steps = append(steps, step{leaves, func(now int64) { e.End(w, matched, now) }})
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	for _, s := range steps {
		s.do(s.at)
	}
	return e
}

func queuedAt(like *search.Entry, at int64) *search.Entry {
	e := *like
	e.QueuedAt, e.Since = at, at
	return &e
}

// wantExponential holds an estimate to waits with a given mean, after some time waited already.
func wantExponential(t *testing.T, got *domain.Estimate, mean, waited float64) {
	t.Helper()
	p50, p90 := -mean*math.Log(levels[0]), -mean*math.Log(levels[1])
	if got == nil || math.Abs(got.P50S-waited-p50) > 0.2*p50 || math.Abs(got.P90S-waited-p90) > 0.2*p90 {
		t.Errorf("got %+v, want about %.1f and %.1f", got, waited+p50, waited+p90)
	}
}

func TestNoEstimateBeforeAMatch(t *testing.T) {
	e := feed(func(*rand.Rand) (*search.Entry, float64, bool) { return ordinary, 5, false })
	if got := e.Estimate(ordinary, 0); got != nil {
		t.Errorf("got %+v from tickets that all cancelled", got)
	}
}

func TestCancelsAreCensoredNotDropped(t *testing.T) {
	// Half give up. Those that were matched waited a mean of only 10 s.
	e := feed(func(r *rand.Rand) (*search.Entry, float64, bool) {
		match, cancel := 20*r.ExpFloat64(), 20*r.ExpFloat64()
		return ordinary, min(match, cancel), match < cancel
	})
	wantExponential(t, e.Estimate(ordinary, 0), 20, 0)
	wantExponential(t, e.Estimate(ordinary, int64(15*time.Second)), 20, 15)
}

func TestEstimatesFollowRoleAndPlace(t *testing.T) {
	support, expert, unseen := party(1, 1500, 30, "sup"), party(1, 2500, 30, "top"), party(1, 1450, 30, "top")
	e := feed(func(r *rand.Rand) (*search.Entry, float64, bool) {
		i := max(0, r.IntN(6)-3)
		return []*search.Entry{ordinary, support, expert}[i], []float64{20, 10, 40}[i] * r.ExpFloat64(), true
	})
	wantExponential(t, e.Estimate(ordinary, 0), 20, 0)
	wantExponential(t, e.Estimate(support, 0), 10, 0)
	wantExponential(t, e.Estimate(expert, 0), 40, 0)
	wantExponential(t, e.Estimate(unseen, 0), 20, 0) // from the wider area
}

func ordinaryTraffic(r *rand.Rand) (*search.Entry, float64, bool) {
	return ordinary, 10 * r.ExpFloat64(), true
}

func TestAnEstimateIsNeverBelowTheWait(t *testing.T) {
	e := feed(ordinaryTraffic)
	for waited := time.Millisecond; waited < time.Hour; waited += waited / 7 {
		if got := e.Estimate(ordinary, int64(waited)); got.P50S < waited.Seconds() || got.P90S < got.P50S {
			t.Fatalf("after %v: %+v", waited, got)
		}
	}
}

func TestATicketWaitsForItsWindowsToReachOthers(t *testing.T) {
	e, timeout := feed(ordinaryTraffic), domain.DefaultQueue().Timeout.Seconds()
	for _, c := range []struct {
		p           *search.Entry
		least, most float64
	}{
		{party(1, 4000, 30, "top"), timeout, timeout},
		{party(2, 1500, 400, "top"), timeout, timeout},
		{party(1, 2100, 30, "top"), 80, 140}, // 600 away, at 5 a second
	} {
		if got := e.Estimate(c.p, 0); got.P50S < c.least || got.P50S > c.most || got.NoMatchInSight != (c.least == timeout) {
			t.Errorf("%+v: got %+v, want from %v to %v", c.p, got, c.least, c.most)
		}
	}
}

// A cold start at a thousand tickets a second, whose matches come in a lump at each tick.
func TestTheFirstEstimatesOfARushAreSane(t *testing.T) {
	e, random, due := New(domain.DefaultQueue()), rand.New(rand.NewPCG(1, 2)), map[int][]*Wait{}
	roles := domain.DefaultQueue().RoleNames()
	for tick := range 15 {
		for _, w := range due[tick] {
			e.End(w, true, int64(tick)*1e9)
		}
		for ms := range 1000 {
			odd, now := random.NormFloat64(), int64(tick)*1e9+int64(ms)*1e6
			p := party(1, 1500+280*odd, 20+20*random.Float64(), roles[random.IntN(5)])
			if got := e.Estimate(p, 0); got != nil && math.Abs(odd) < 2 && got.P50S > 15 {
				t.Fatalf("at %v, %+v is told %+v, and no wait is over 10 s", time.Duration(now), p, got)
			}
			at := tick + 1 + int(odd*odd) + random.IntN(5)
			due[at] = append(due[at], e.Follow(p, now, now))
		}
	}
}

func TestWhatWasLearnedIsRestored(t *testing.T) {
	old, q := feed(ordinaryTraffic), domain.DefaultQueue()
	fresh := New(q)
	if err := fresh.Restore(old.Save()); err != nil {
		t.Fatal(err)
	}
	if got, want := fresh.Estimate(ordinary, 0), old.Estimate(ordinary, 0); got.P50S != want.P50S || got.P90S != want.P90S {
		t.Errorf("got %+v, want %+v", got, want)
	}
	q.Tick /= 2
	if other := New(q); other.Restore(old.Save()) == nil || other.Estimate(ordinary, 0) != nil {
		t.Error("another tick's table was taken")
	}
}

func FuzzRestore(f *testing.F) {
	text := string(feed(ordinaryTraffic).Save())
	for _, pair := range [][2]string{{"", ""}, {`"spans":[[`, `"spans":[[-`}, {`"phase":"A`, `"phase":"z`}, {`"table":`, `"table":null,"x":`}} {
		f.Add(strings.Replace(text, pair[0], pair[1], 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		e := New(domain.DefaultQueue())
		_ = e.Restore([]byte(text))
		e.End(e.Follow(ordinary, 0, 0), true, int64(time.Hour))
		if got := e.Estimate(ordinary, 0); !(got.P50S <= got.P90S) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestEstimatesFollowSiteAndRoleSet(t *testing.T) {
	rules, err := domain.ParseRules([]byte("queues: {q: {sites: [iad, syd]}}"))
	if err != nil {
		t.Fatal(err)
	}
	var entries []*search.Entry
	for _, p := range []domain.Player{
		{Roles: []string{"top", "mid"}, Pings: map[string]float64{"iad": 30, "syd": 200}},
		{Roles: []string{"top", "sup"}, Pings: map[string]float64{"iad": 30, "syd": 200}},
		{Roles: []string{"top", "mid"}, Pings: map[string]float64{"iad": 200, "syd": 30}},
		{Roles: []string{"top", "sup"}, Pings: map[string]float64{"iad": 200, "syd": 30}},
	} {
		p.MMR, p.LatencyMS = new(1500.0), 30
		entries = append(entries, New(rules.Queues["q"]).Entry(domain.TicketRequest{Players: []domain.Player{p}}, 0))
	}
	means := []float64{20, 10, 40, 20}
	e := feedQueue(rules.Queues["q"], func(r *rand.Rand) (*search.Entry, float64, bool) {
		i := r.IntN(4)
		return entries[i], means[i] * r.ExpFloat64(), true
	})
	for i, p := range entries {
		wantExponential(t, e.Estimate(p, 0), means[i], 0)
	}
}
