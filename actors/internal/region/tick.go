package region

import (
	"cmp"
	"slices"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A matcher sees only its own stripe, so no two proposals share a ticket.
// Anchors that a stripe's end left short go again on stripes so many times wider.
const widening = 8

// stripeSize gives matchers enough stripes to share evenly. It changes from
// tick to tick, so that no ticket stays at a stripe's end.
func (s *state) stripeSize() int {
	size := min(max(1024, s.queue.Len()/4), 4096)
	return size + size/2*int(s.lastTick/int64(s.rules.Tick)%2)
}

// Ticked is what a tick did.
type Ticked struct {
	Matches  []*domain.Match // in the order of their commit
	TimedOut []*domain.Ticket
}

func (s *state) tick(at time.Time) (did Ticked, err error) {
	s.advance(at)
	if s.lastTick = s.now.UnixNano(); len(s.tickets) == 0 {
		return did, nil
	}
	defer s.meter.Tick.UpdateDuration(time.Now())
	s.expire()
	did.TimedOut = s.timeOut()
	s.wake()
	if search.Local(s.rules) {
		did.Matches, err = s.searchStripes()
	} else {
		did.Matches, err = s.searchWhole()
	}
	if err == nil {
		_, err = s.commit()
	}
	return did, err
}

// timeOut ends the tickets that have waited too long, each with what it lacked.
func (s *state) timeOut() (ended []*domain.Ticket) {
	view := s.queue.View()
	var late []*search.Entry
	for e := range view.Oldest() {
		if s.lastTick-e.QueuedAt < int64(s.rules.Timeout) {
			break
		}
		late = append(late, e)
	}
	if len(late) == 0 {
		return nil
	}
	batch := view.Whole(late).Batch(s.rules, s.lastTick)
	for i, why := range search.Explain(s.rules, batch) {
		t := s.tickets[batch.Tickets[batch.Anchors[i]].Ticket.ID]
		s.dequeue(t, false)
		s.end(t, domain.TicketTimedOut, why.Reason, why.Summary)
		ended = append(ended, &t.record.Ticket)
	}
	return ended
}

// wake finds the anchors to search. A new partition starts with all of them awake.
func (s *state) wake() {
	if !s.learner.Relearn(s.lastTick, s.queue.Len()) {
		s.deliver(s.lastTick)
		return
	}
	if s.bands.Watched() {
		s.deliver(s.lastTick)
	}
	s.rebuildBands()
}

// deliver has the bands hear of every change so far, and wake the anchors that are due at a time.
func (s *state) deliver(now int64) {
	woken, err := s.bands.Deliver(now)
	if s.awake = append(s.awake, woken...); err != nil {
		s.restartBands(err)
	}
}

// restartBands follows a band's panic. Only its watchers may have missed something.
func (s *state) restartBands(cause error) {
	s.bands.EndWatches(domain.ErrUnavailable.Errorf("the watch ended because %v; start a new one", cause))
	s.rebuildBands()
}

func (s *state) rebuildBands() {
	s.awake = s.queue.View().All()
	s.bands.Rebuild(s.learner.Partition(), s.awake)
}

func (s *state) searchWhole() ([]*domain.Match, error) {
	s.awake = nil
	outcomes, err := s.matchers.run([]shards.Stripe{s.queue.View().Whole(nil)}, s.lastTick, s.memo)
	if err != nil {
		return nil, err
	}
	s.memo = outcomes[0].Memo
	return s.form(nil, outcomes[0].drafts)
}

func (s *state) searchStripes() (matches []*domain.Match, err error) {
	anchors, sleepers := s.awake, []search.Sleeper(nil)
	s.awake = make([]*search.Entry, 0, len(anchors))
	for size := s.stripeSize(); len(anchors) > 0; size *= widening {
		outcomes, err := s.matchers.run(s.queue.View().Stripes(anchors, size), s.lastTick, search.Memo{})
		if err != nil {
			return nil, err
		}
		var drafts []*forming
		anchors = nil
		for _, o := range outcomes {
			drafts, anchors = append(drafts, o.drafts...), append(anchors, o.Cut...)
			s.awake, sleepers = append(s.awake, o.Restless...), append(sleepers, o.Sleepers...)
		}
		slices.SortFunc(drafts, func(a, b *forming) int { return cmp.Compare(a.anchor, b.anchor) })
		if matches, err = s.form(matches, drafts); err != nil {
			return nil, err
		}
	}
	s.bands.Sleep(slices.DeleteFunc(sleepers, func(z search.Sleeper) bool {
		if s.Sleepless {
			s.awake = append(s.awake, z.Anchor)
		}
		t := s.tickets[z.Anchor.Ticket.ID]
		return s.Sleepless || t == nil || t.record.State != domain.TicketSearching // a later round may have taken it
	}))
	return matches, nil
}

// nextDue is the first tick that may have anything to do.
func (s *state) nextDue() int64 {
	if len(s.tickets) == 0 {
		return search.Never
	}
	next := tickAfter(max(s.lastTick, s.now.UnixNano()-1), s.rules.Tick)
	if len(s.awake)+len(s.forming) > 0 || !search.Local(s.rules) {
		return next
	}
	due := s.bands.Due()
	for oldest := range s.queue.View().Oldest() {
		due = min(due, oldest.QueuedAt+int64(s.rules.Timeout)-1)
		break
	}
	return max(next, tickAfter(due, s.rules.Tick))
}

func tickAfter(at int64, tick time.Duration) int64 {
	if at < 0 {
		return 0
	}
	return (at/int64(tick) + 1) * int64(tick)
}
