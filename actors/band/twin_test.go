package band

import (
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A twin does a tree's job with no bands: it shows every change to every sleeper and every watcher.
type twin struct {
	*region
	random   *rand.Rand
	learner  *shards.Learner
	tickets  []*search.Entry
	asleep   map[*search.Entry]search.Sleeper
	watching []*onlooker
}

// An onlooker keeps the tickets that its watcher has been told of.
type onlooker struct {
	*Watcher
	sees  func(*search.Entry) bool
	knows map[string]bool
}

func TestBandsAgreeWithATwinThatTellsEveryoneEverything(t *testing.T) {
	layouts := []domain.Layout{domain.LayoutSingle, domain.LayoutGrid, domain.LayoutQuadtree, domain.LayoutMerged}
	for seed := range 12 {
		sites := [][]string{nil, {"fra", "syd", "lhr", "iad"}, {domain.AnySite}}[seed%3]
		t.Run(fmt.Sprint("seed ", seed, layouts[seed%4], sites), func(t *testing.T) {
			w := &twin{region: newRegion(t, layouts[seed%4], sites...), random: rand.New(rand.NewPCG(uint64(seed), 0)), asleep: map[*search.Entry]search.Sleeper{}}
			w.learner = shards.NewLearner(w.rules, "KR")
			for tick := range 80 {
				w.now += second
				if tick == 60 {
					w.tick(sharedFrom)
				}
				w.tick(w.random.IntN(20))
			}
			if stats, _ := w.Stats(); stats.Wakeups < 100 {
				t.Errorf("only %d wake-ups were tried", stats.Wakeups)
			}
		})
	}
}

func (w *twin) place() (mmr, latency float64, pings map[string]float64) {
	if len(w.rules.Sites) > 0 {
		pings = maps.Clone([]map[string]float64{europe, london, boston, sydney}[w.random.IntN(4)])
		pings["fra"] += float64(w.random.IntN(20))
	}
	return float64(1000 + 10*w.random.IntN(100)), float64(4 * w.random.IntN(25)), pings
}

func (w *twin) tick(arrivals int) {
	for len(w.tickets) > 0 && (len(w.tickets) > 200 || w.random.IntN(6) > 0) {
		i := w.random.IntN(len(w.tickets))
		w.depart(w.tickets[i])
		delete(w.asleep, w.tickets[i])
		w.tickets = slices.Delete(w.tickets, i, i+1)
	}
	for range arrivals {
		mmr, latency, pings := w.place()
		w.tickets = append(w.tickets, w.arrive(fmt.Sprint(w.seq), mmr, latency, pings))
		w.learner.Observe(w.tickets[len(w.tickets)-1])
	}
	w.checkWaking(w.tickets[len(w.tickets)-arrivals:])
	w.checkWatchers()
	if stats, err := w.Stats(); err != nil || stats.Tickets != len(w.tickets) || stats.Players != len(w.tickets) {
		w.Fatalf("the parent counts %+v of %d tickets, with error %v", stats.Tally, len(w.tickets), err)
	}
	if w.learner.Relearn(w.now, 0) {
		w.Rebuild(w.learner.Partition(), w.tickets)
		clear(w.asleep)
	}
	w.lull()
	if len(w.watching) > 0 && w.random.IntN(4) == 0 {
		w.watching[0].End(io.EOF)
		w.watching = w.watching[1:]
	} else if w.random.IntN(2) == 0 {
		w.look()
	}
}

func (w *twin) lull() {
	var sleepers []search.Sleeper
	due := int64(search.Never)
	for _, e := range w.tickets {
		if _, asleep := w.asleep[e]; !asleep && w.random.IntN(3) == 0 {
			s := w.sleeper(e, float64(10*w.random.IntN(30)), float64(w.random.IntN(30)), w.now+w.random.Int64N(40)*second)
			s.Wants = search.Traits(1 + w.random.IntN(3))
			w.asleep[e], sleepers = s, append(sleepers, s)
		}
		if s, asleep := w.asleep[e]; asleep {
			due = min(due, s.Until)
		}
	}
	if w.Sleep(sleepers); w.Due() != due {
		w.Fatalf("the tree is due at %d, want %d", w.Due(), due)
	}
}

// opens reports whether a site is open to a player after a wait.
func (w *twin) opens(pings map[string]float64, site string, waitS float64) bool {
	return pings[site] <= slices.Min(slices.Collect(maps.Values(pings)))+w.rules.ExtraPing.After(waitS)
}

// meet reports whether two players have a site in common after their waits, or need none.
func (w *twin) meet(a, b map[string]float64, waitA, waitB float64) bool {
	for site := range a {
		if w.opens(a, site, waitA) && w.opens(b, site, waitB) {
			return true
		}
	}
	return a == nil
}

func (w *twin) checkWaking(arrivals []*search.Entry) {
	woken, err := w.Deliver(w.now)
	if err != nil {
		w.Fatal(err)
	}
	woken = slices.DeleteFunc(woken, func(e *search.Entry) bool { return !slices.Contains(w.tickets, e) })
	var want []*search.Entry
	for e, s := range w.asleep {
		if s.Until < w.now || slices.ContainsFunc(arrivals, func(by *search.Entry) bool {
			return by.Traits&s.Wants != 0 && math.Abs(by.MMR-e.MMR) <= s.MMR && math.Abs(by.Latency-e.Latency) <= s.Latency &&
				w.meet(e.Ticket.Players[0].Pings, by.Ticket.Players[0].Pings, e.WaitS(s.Until), by.WaitS(s.Until))
		}) || len(arrivals) > crowded && slices.Contains(woken, e) {
			want = append(want, e)
			delete(w.asleep, e)
		}
	}
	if ids(woken) != ids(want) {
		w.Fatalf("%q woke, want %q", ids(woken), ids(want))
	}
}

func (w *twin) look() {
	mmr, latency, pings := w.place()
	near := func(a, b, cell float64) bool { return math.Abs(math.Floor(a/cell)-math.Floor(b/cell)) <= 1 }
	w.watching = append(w.watching, &onlooker{w.watch(mmr, latency, pings), func(e *search.Entry) bool {
		return near(e.MMR, mmr, w.rules.Bands.CellMMR) && w.meet(pings, e.Ticket.Players[0].Pings, 0, 0) &&
			(pings != nil || near(e.Latency, latency, w.rules.Bands.CellLatencyMS))
	}, map[string]bool{}})
}

func (w *twin) checkWatchers() {
	for _, o := range w.watching {
		changes, err := drain(o.Watcher)
		for _, change := range changes {
			for _, ticket := range change.Tickets {
				if left := change.Type == domain.ChangeDeparture; left != o.knows[ticket.ID] {
					w.Fatalf("a needless %s of %s", change.Type, ticket.ID)
				} else if o.knows[ticket.ID] = true; left {
					delete(o.knows, ticket.ID)
				}
			}
		}
		want := map[string]bool{}
		for _, e := range w.tickets {
			if o.sees(e) {
				want[e.Ticket.ID] = true
			}
		}
		if err != nil || !maps.Equal(o.knows, want) {
			w.Fatalf("a watcher knows of %v, with error %v; want %v", o.knows, err, want)
		}
	}
}
