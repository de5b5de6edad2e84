package band

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

const second = int64(time.Second)

var (
	europe = map[string]float64{"fra": 15, "lhr": 25, "iad": 95, "syd": 280}
	london = map[string]float64{"fra": 25, "lhr": 10, "iad": 80, "syd": 290}
	boston = map[string]float64{"fra": 95, "lhr": 80, "iad": 15, "syd": 210}
	sydney = map[string]float64{"fra": 280, "lhr": 290, "iad": 210, "syd": 10}
)

// A region stands in for a tree's owner, over real actors.
type region struct {
	*testing.T
	*Tree
	rules  *domain.Queue
	worth  search.Worth
	queue  *shards.Queue
	seq    uint64
	now    int64
	actors counter
	broken atomic.Bool // the next piece of work panics
}

// A counter is a host that counts the actors that have not been stopped.
type counter struct {
	Host
	running int
}

func (c *counter) Spawn(p *actor.Props) *actor.PID { c.running++; return c.Host.Spawn(p) }
func (c *counter) Stop(pid *actor.PID)             { c.running--; c.Host.Stop(pid) }

func newRegion(t *testing.T, layout domain.Layout, sites ...string) *region {
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }))
	r := &region{T: t, rules: domain.DefaultQueue(), queue: shards.NewQueue(), actors: counter{Host: system.Root}}
	r.rules.Layout, r.rules.Sites = layout, sites
	r.Tree = NewTree(&r.actors, func(work func()) error {
		if r.broken.Swap(false) {
			return errors.New("a band panicked")
		}
		work()
		return nil
	}, shards.NewLearner(r.rules, "KR").Partition())
	t.Cleanup(func() { r.Stop(); system.Shutdown() })
	return r
}

func (r *region) arrive(id string, mmr, latency float64, pings map[string]float64) *search.Entry {
	player := domain.Player{ID: id, MMR: &mmr, LatencyMS: latency, Pings: pings, PrimaryRole: r.rules.Roles[r.seq%2]}
	r.seq++
	ticket := &domain.Ticket{TicketRequest: domain.TicketRequest{ID: id, Players: []domain.Player{player}}, QueuedAt: time.Unix(0, r.now)}
	e := r.worth.Entry(r.rules, ticket, r.seq, nil)
	r.queue.Add(e)
	r.Arrive(e)
	return e
}

func (r *region) depart(e *search.Entry) {
	r.queue.Remove(e)
	r.Depart(e)
}

// sleeper hopes for any arrival within some half-widths.
func (r *region) sleeper(e *search.Entry, mmr, latency float64, until int64) search.Sleeper {
	if len(r.rules.Sites) > 0 {
		latency = domain.MaxLatencyMS
	}
	return search.Sleeper{Anchor: e, Until: until, MMR: mmr, Latency: latency, Wants: math.MaxUint16, Sites: e.OpenSites(r.rules, e.WaitS(until))}
}

func (r *region) sleep(e *search.Entry, mmr, latency float64, until int64) {
	r.wakes("")
	r.Sleep([]search.Sleeper{r.sleeper(e, mmr, latency, until)})
}

func (r *region) wakes(want string) {
	r.Helper()
	woken, err := r.Deliver(r.now)
	if got := ids(woken); err != nil || got != want {
		r.Fatalf("%q woke, with error %v; want %q", got, err, want)
	}
}

// tells checks who wakes in the next round, and how many broadcasts it takes.
func (r *region) tells(broadcasts int, woken string) {
	r.Helper()
	before := r.Broadcasts()
	if r.wakes(woken); r.Broadcasts()-before != broadcasts {
		r.Fatalf("%d broadcasts, want %d", r.Broadcasts()-before, broadcasts)
	}
}

func (r *region) watch(mmr, latency float64, pings map[string]float64) *Watcher {
	w := NewWatcher(r.partition.Plane, shards.Point{X: mmr, Y: latency}, pings, r.queue.View())
	r.Watch(w)
	return w
}

func ids(entries []*search.Entry) string {
	var all []string
	for _, e := range entries {
		all = append(all, e.Ticket.ID)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// drain returns what a watcher has not read, and the error that ended it.
func drain(w *Watcher) (changes []domain.NeighbourhoodChange, err error) {
	done, cancel := context.WithCancel(context.Background())
	for cancel(); ; {
		change, err := w.Next(done)
		if errors.Is(err, context.Canceled) {
			return changes, nil
		} else if err != nil {
			return changes, err
		}
		changes = append(changes, change)
	}
}

func (r *region) reads(w *Watcher, want string) {
	r.Helper()
	changes, err := drain(w)
	var words []string
	for _, change := range changes {
		words = append(words, string(change.Type))
		for _, ticket := range change.Tickets {
			words = append(words, ticket.ID)
		}
	}
	if got := strings.Join(words, " "); got != want || err != nil {
		r.Fatalf("the watcher read %q, and then %v; want %q", got, err, want)
	}
}

func TestArrivalsGoOnlyWhereSomeoneSleepsAndDeparturesOnlyWhereSomeoneWatches(t *testing.T) {
	r := newRegion(t, domain.LayoutGrid)
	anchor, next := r.arrive("anchor", 1490, 30, nil), r.arrive("next", 1510, 30, nil)
	r.tells(0, "")
	r.sleep(anchor, 50, 12, search.Never)
	r.depart(next)
	r.arrive("unseen", 1590, 30, nil)
	r.tells(0, "")
	seen := r.arrive("seen", 1520, 30, nil)
	r.tells(1, "anchor")

	w := r.watch(1450, 30, nil)
	r.depart(seen)
	r.arrive("far", 1600, 30, nil)
	r.tells(1, "")
	r.reads(w, "snapshot anchor seen unseen departure seen")
	w.End(io.EOF)
	r.wakes("")
	r.arrive("late", 1510, 30, nil)
	if r.tells(0, ""); r.Watched() {
		t.Error("an ended watch still counts")
	}
}

func TestASleeperWakesOnceItsTimeHasPassed(t *testing.T) {
	r := newRegion(t, domain.LayoutGrid)
	r.sleep(r.arrive("narrow", 1450, 30, nil), 50, 12, 5*second)
	r.sleep(r.arrive("wide", 3000, 30, nil), 500, 12, 7*second)
	for _, step := range []struct {
		now, due int64
		woken    string
	}{{5 * second, 5 * second, ""}, {5*second + 1, 7 * second, "narrow"}, {8 * second, search.Never, "wide"}} {
		r.now = step.now
		if r.wakes(step.woken); r.Due() != step.due {
			t.Errorf("at %d the tree is due at %d, want %d", step.now, r.Due(), step.due)
		}
	}
	if stats, _ := r.Stats(); stats.Wakeups != 2 {
		t.Errorf("%d wake-ups, want 2", stats.Wakeups)
	}
}

func TestTheParentServesWhoeverSeesBeyondTheirLeaf(t *testing.T) {
	r := newRegion(t, domain.LayoutGrid)
	wide, gone := r.arrive("wide", 1450, 30, nil), r.arrive("gone", 1450, 30, nil)
	r.sleep(wide, 500, 12, search.Never)
	r.sleep(gone, 500, 12, search.Never)
	r.depart(gone)
	r.tells(1, "")
	r.arrive("far", 1900, 30, nil)
	r.tells(1, "wide")
	r.depart(wide)
	r.tells(0, "")
}

func TestAChangeInSydneyIsNotBroadcastToEurope(t *testing.T) {
	for _, sites := range [][]string{{"fra", "syd", "lhr", "iad"}, {domain.AnySite}} {
		r := newRegion(t, domain.LayoutGrid, sites...)
		anchor := r.arrive("anchor", 1450, 15, europe)
		r.sleep(anchor, 100, 0, 10*second)
		w := r.watch(1450, 0, europe)
		r.depart(r.arrive("sydney", 1450, 10, sydney))
		r.arrive("boston", 1450, 15, boston) // no site of Europe's opens to it within the sleep
		r.tells(0, "")
		r.arrive("london", 1450, 10, london)
		r.tells(1, "anchor")
		r.reads(w, "snapshot anchor arrival london")

		r.sleep(anchor, 100, 0, 60*second)
		r.arrive("sydney", 1450, 10, sydney)
		r.tells(0, "")
		r.arrive("patient", 1450, 15, boston)
		if r.tells(1, "anchor"); r.usage.byParent != 0 {
			t.Errorf("%v: the parent served %d tickets", sites, r.usage.byParent)
		}
		r.reads(r.watch(1550, 0, sydney), "snapshot sydney")
		r.reads(r.watch(1550, 20, nil), "snapshot anchor boston london sydney patient")
	}
}

func TestAWatcherThatReadsNothingIsDropped(t *testing.T) {
	r := newRegion(t, domain.LayoutGrid)
	slow, far := r.watch(1500, 30, nil), r.watch(3000, 30, nil)
	for i := range backlog + 1 {
		r.arrive(fmt.Sprint(i), 1400+float64(i%300), 30, nil)
	}
	r.wakes("")
	if _, err := drain(slow); !errors.Is(err, domain.ErrFellBehind) {
		t.Errorf("the slow watch ended with %v", err)
	}
	r.reads(far, "snapshot")
}

func TestAPanicIsReportedUntilTheTreeIsRebuilt(t *testing.T) {
	r := newRegion(t, domain.LayoutGrid)
	anchor := r.arrive("anchor", 1450, 30, nil)
	r.wakes("")
	r.broken.Store(true)
	r.Sleep([]search.Sleeper{r.sleeper(anchor, 50, 12, search.Never)})
	_, counting := r.Stats()
	if _, delivering := r.Deliver(0); counting == nil || delivering == nil || r.Due() >= 0 {
		t.Fatalf("a sleeper was lost, with errors %v and %v, and nothing due before %d", counting, delivering, r.Due())
	}
	r.Rebuild(r.partition, r.queue.View().All())
	r.sleep(anchor, 50, 12, search.Never)
	r.arrive("help", 1450, 30, nil)
	r.wakes("anchor")
}

func TestOnlyLeavesWithATicketOrAWatcherHaveAnActor(t *testing.T) {
	r := newRegion(t, domain.LayoutGrid)
	leaves := func(want int) {
		t.Helper()
		if r.wakes(""); r.actors.running != want+1 {
			t.Fatalf("%d actors, want %d leaves and their parent", r.actors.running, want)
		}
	}
	e, w := r.arrive("a", 1000, 30, nil), r.watch(2000, 30, nil)
	leaves(2)
	r.depart(e)
	leaves(1)
	w.End(io.EOF)
	leaves(0)
}
