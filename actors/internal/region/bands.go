package region

import (
	"math"

	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// mostUndelivered is how many changes may wait for the next tick to tell the bands of them.
const mostUndelivered = 2048

// Bands hold a region's sleeping anchors and its watchers, as a [band.Tree] does. They never change a match.
type Bands interface {
	Rebuild(*shards.Partition, []*search.Entry)
	Arrive(*search.Entry)
	Return(*search.Entry)
	Depart(*search.Entry)
	Sleep([]search.Sleeper)
	Deliver(now int64) (woken []*search.Entry, err error)
	Undelivered() int
	Due() int64
	Broadcasts() int
	Stats() (band.Stats, error)
	Watch(*band.Watcher)
	Watched() bool
	EndWatches(error)
}

// noBands wakes every anchor on the next tick. It is the twin that tests hold sleeping to.
type noBands struct{ resting []*search.Entry }

func (b *noBands) Sleep(sleepers []search.Sleeper) {
	for _, s := range sleepers {
		b.resting = append(b.resting, s.Anchor)
	}
}

func (b *noBands) Deliver(int64) (woken []*search.Entry, err error) {
	woken, b.resting = b.resting, nil
	return woken, nil
}

func (b *noBands) Rebuild(*shards.Partition, []*search.Entry) { b.resting = nil }

func (*noBands) Arrive(*search.Entry)       {}
func (*noBands) Return(*search.Entry)       {}
func (*noBands) Depart(*search.Entry)       {}
func (*noBands) Due() int64                 { return math.MinInt64 }
func (*noBands) Undelivered() int           { return 0 }
func (*noBands) Broadcasts() int            { return 0 }
func (*noBands) Stats() (band.Stats, error) { return band.Stats{}, nil }
func (*noBands) Watch(w *band.Watcher)      { w.End(domain.ErrUnavailable.Errorf("there are no bands")) }
func (*noBands) Watched() bool              { return false }
func (*noBands) EndWatches(error)           {}

// wake finds the anchors to search. A new partition starts with all of them awake.
func (c *Core) wake(all bool) {
	if !c.learner.Relearn(c.lastTick, c.queue.Len()) && !all {
		c.deliver(c.lastTick)
		return
	}
	if c.bands.Watched() {
		c.deliver(c.lastTick)
	}
	c.rebuildBands()
}

// deliver has the bands hear of every change so far, and wake the anchors that are due at a time.
func (c *Core) deliver(now int64) {
	woken, err := c.bands.Deliver(now)
	c.awake = append(c.awake, woken...)
	if err != nil { // a band panicked, and only its watchers may have missed something
		c.bands.EndWatches(errWatchEnded(err))
		c.rebuildBands()
	}
}

func (c *Core) rebuildBands() {
	c.awake = c.queue.View().All()
	c.passes.allWoken = true
	c.bands.Rebuild(c.learner.Partition(), c.awake)
}

func errWatchEnded(cause error) error {
	return domain.ErrUnavailable.Errorf("the watch ended because %v; start a new one", cause)
}
