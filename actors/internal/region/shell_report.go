package region

import (
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// How long a region that the rules do not list outlives its last ticket, and its last match.
const (
	keepIdle   = time.Minute
	keepPlayed = 10 * time.Minute
)

// lookEvery spaces the looks for the oldest ticket, which write the queue's table once the last oldest has left,
// and the counts of the players in forming matches, if those are more than fewForming.
const (
	lookEvery  = 50 * time.Millisecond
	fewForming = 32
)

// report is what a shell has told the metrics and its engine.
type report struct {
	meter                  *meter.Region // nil until the first load
	gauges                 Gauges
	waiting                int // its share of Config.Waiting
	played, oldest, looked time.Time
	counted                time.Time
	tickBegan              time.Time // zero once the tick is all stored
	retired                bool
	failedRules            []string // those whose failure has been logged
}

// introduce follows a load.
func (s *shell) introduce(snapshot Snapshot) {
	old := s.report.meter
	s.report.meter = s.Meter.Region(s.core.queueName, s.core.regionName)
	s.report.gauges.Broadcasts = 0
	if old != nil {
		old.Release(old != s.report.meter)
	} else if snapshot.Lesson != nil {
		s.report.played = s.Now()
	}
	s.report.meter.ForgetOutages()
	s.handle.tick.Store(int64(s.core.rules.Tick))
}

// withdraw follows the actor's last message.
func (s *shell) withdraw() {
	s.count(0)
	if s.report.meter != nil {
		s.report.meter.Release(s.report.retired)
	}
}

func (s *shell) count(live int) {
	s.Waiting.Add(int64(live - s.report.waiting))
	s.report.waiting = live
}

func (s *shell) publish() {
	g := s.core.Gauges()
	m := s.report.meter
	now := s.Now()
	s.count(g.Live)
	if s.report.gauges.Tickets == 0 || time.Since(s.report.looked) >= lookEvery {
		s.report.oldest = s.core.OldestSince()
		s.report.looked = time.Now()
	}
	m.Set(g.Tickets, g.Players, s.report.oldest)
	if len(s.core.forming) <= fewForming || time.Since(s.report.counted) >= lookEvery {
		pending := s.core.pending()
		m.Pending(pending.accepting, pending.placing)
		s.report.counted = time.Now()
	}
	if !maps.Equal(g.ByRule, s.report.gauges.ByRule) {
		m.HoldingBack(g.ByRule)
	}
	m.Broadcasts.Add(g.Broadcasts - s.report.gauges.Broadcasts)
	if !s.report.tickBegan.IsZero() && !s.core.Ticking() {
		m.Tick.UpdateDuration(s.report.tickBegan)
		s.report.tickBegan = time.Time{}
	}
	s.report.gauges = g
	if s.readOnly != nil {
		return
	}
	h := s.handle
	h.due.Store(g.Due)
	h.shares.Store(g.Shared > 0)
	if !g.Idle {
		h.used.Store(true)
		h.idleSince.Store(search.Never)
		h.worthUntil.Store(search.Never)
	} else if h.idleSince.CompareAndSwap(search.Never, now.UnixNano()) && !s.core.listed() {
		h.worthUntil.Store(now.UnixNano() + int64(max(keepIdle, s.report.played.Add(keepPlayed).Sub(now))))
	}
}

// listed reports whether the rules name the region.
func (c *Core) listed() bool {
	_, err := c.rules.Region(c.regionName)
	return len(c.rules.Regions) > 0 && err == nil
}

func (s *shell) countStored(change *roster.Change, verdicts []roster.Verdict) {
	s.countUpdates(change.Updates)
	for i, v := range verdicts {
		switch p := change.Proposals[i].(type) {
		case *roster.Abort:
			if v.Err == nil {
				s.countUpdates(p.Updates)
				s.report.meter.Created.Add(len(v.Tickets))
			}
		case roster.Give:
			if v.Err == nil && v.EarlierMatch == nil {
				s.handle.used.Store(true)
				s.report.played = p.Match.MatchedAt
			}
		case roster.Admit:
			s.report.meter.Created.Add(len(v.Tickets))
			if len(v.Tickets) > 0 {
				s.handle.used.Store(true)
			}
		}
	}
}

func (s *shell) countUpdates(updates []store.Change) {
	m := s.report.meter
	for _, u := range updates {
		switch {
		case u.Match != nil && u.Match.State == domain.MatchAborted:
			m.Aborted(u.Match.Reason)
		case starts(u):
			m.Started(&u.Match.Match)
		case u.Match != nil:
		case u.Ticket.State == domain.TicketCancelled:
			m.Cancelled.Inc()
		case u.Ticket.State == domain.TicketTimedOut:
			m.TimedOut.Inc()
		}
	}
}

func (s *shell) countReady(ready Ready) {
	for _, m := range ready.Formed {
		s.report.meter.Formed.Inc()
		s.report.played = m.MatchedAt
	}
	s.report.meter.Joined.Add(ready.Joined)
	for _, rule := range ready.Blamed {
		s.report.meter.TimedOutBy(rule)
	}
	for _, f := range ready.Failures {
		s.report.meter.Failed(f.Rule, f.Times)
		if !slices.Contains(s.report.failedRules, f.Rule) {
			s.report.failedRules = append(s.report.failedRules, f.Rule)
			s.Guard.Log.Warn("a rule's expression failed, which counts as false",
				"region", s.handle.Key.String(), "rule", f.Rule, "cause", f.Err)
		}
	}
	for _, o := range ready.Outages {
		s.report.meter.Outage(o.Site, o.Cause != "")
		log := s.Guard.Log.With("region", s.handle.Key.String(), "site", o.Site)
		if o.Cause != "" {
			log.Error("placement keeps failing; matches find no game server", "cause", o.Cause)
		} else {
			log.Info("placement is no longer failing")
		}
	}
}
