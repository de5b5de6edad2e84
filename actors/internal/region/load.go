package region

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// loadPage is how many records are read under one deadline, so that a slow machine loads any number.
const loadPage = 10_000

// A Snapshot is what the store holds of a region.
type Snapshot struct {
	Tickets []*store.Ticket // live
	Matches []*store.Match  // live
	// Seated has the tickets of the matches that offer seats.
	Seated map[string]*store.Ticket
	Lesson []byte
}

// Read fetches a region's snapshot. Claim the region first, to be sure that it stays true.
// Progress, if set, is told how many tickets there are after each full page.
func Read(ctx context.Context, from store.Store, key store.Key, progress func(tickets int)) (s Snapshot, err error) {
	s.Tickets, err = readLive(ctx, from.ListTickets, key, func(t *store.Ticket) string { return t.ID }, progress)
	if err != nil {
		return s, err
	}
	if err := recall(ctx, from, s.Tickets); err != nil {
		return s, err
	}
	visitors, err := readVisitors(ctx, from, key, s.Tickets)
	if err != nil {
		return s, err
	}
	s.Tickets = append(s.Tickets, visitors...)
	s.Matches, err = readLive(ctx, from.ListMatches, key, func(m *store.Match) string { return m.ID }, nil)
	if err != nil {
		return s, err
	}
	var seated []string
	for _, m := range s.Matches {
		if m.Backfill != nil {
			seated = append(seated, ticketsOf(&m.Match)...)
		}
	}
	s.Seated, err = readSeated(ctx, from, seated)
	if err != nil {
		return s, err
	}
	ctx, cancel := store.Within(ctx)
	defer cancel()
	s.Lesson, err = from.Learned(ctx, key)
	return s, err
}

// readVisitors returns the tickets that search a region, and that were not among those stored under its name.
func readVisitors(ctx context.Context, from store.Store, key store.Key, own []*store.Ticket) ([]*store.Ticket, error) {
	listing, cancel := store.Within(ctx)
	defer cancel()
	stored, err := from.SharedTickets(listing, key.Region)
	if err != nil {
		return nil, err
	}
	for _, t := range own {
		delete(stored[key], t.ID)
	}
	ids := slices.Sorted(maps.Keys(stored[key]))
	copies, err := readCopies(ctx, from, key.Queue, ids)
	var visitors []*store.Ticket
	for _, id := range ids {
		if t := copies[id]; t != nil {
			visitors = append(visitors, t)
		}
	}
	return visitors, err
}

func readLive[R any](
	ctx context.Context,
	list func(context.Context, store.Filter) ([]*R, error),
	key store.Key,
	id func(*R) string,
	progress func(int),
) (all []*R, err error) {
	for filter := (store.Filter{Key: key, Live: true, Limit: loadPage}); ; filter.After = id(all[len(all)-1]) {
		ctx, cancel := store.Within(ctx)
		page, err := list(ctx, filter)
		cancel()
		all = append(all, page...)
		if err != nil || len(page) == 0 { // a page is short where a row is damaged
			return all, err
		} else if progress != nil && len(all) >= loadPage {
			progress(len(all))
		}
	}
}

// New returns a core with a snapshot's tickets and matches, in a round that has no inputs.
// Tickets keep their waits. Those that the rules no longer allow end with a reason.
func New(setup Setup, fence store.Fence, s Snapshot, now time.Time) *Core {
	c := empty(setup, fence)
	c.learning.restart(c.rules, s.Lesson)
	slices.SortStableFunc(s.Tickets, inLine)
	if len(s.Tickets)+len(s.Matches) > 0 {
		c.advance(now)
	}
	for _, m := range s.Matches { // this clock may be behind the last owner's
		c.advance(m.MatchedAt)
	}
	reason := c.misfitReason()
	misfits := map[*ticket]string{}
	var seated []*ticket
	for _, record := range s.Tickets {
		c.sealIfFull()
		if record.State == domain.TicketSearching {
			c.receive(record, c.nextSeq())
			continue
		}
		c.catchUpWith(record)
		record, misfit := c.refit(record)
		t := c.adopt(record, c.nextSeq())
		seated = append(seated, t)
		misfits[t] = misfit
	}
	for _, m := range s.Matches {
		c.sealIfFull()
		if m.Backfill != nil {
			c.reoffer(m, s.Seated)
		} else {
			f := &forming{id: m.ID, record: m}
			ids := ticketsOf(&m.Match)
			for _, id := range ids {
				if t := c.tickets[id]; t != nil && t.record.MatchID == m.ID {
					f.add(t)
				}
			}
			c.resume(f, len(f.tickets) == len(ids), reason, misfits)
		}
	}
	for _, f := range c.resumeJoins(seated) {
		c.resume(f, true, reason, misfits)
	}
	for _, t := range seated {
		hasMatch := t.record.State != domain.TicketSearching && !t.record.State.Final()
		matchIsGone := hasMatch && t.forming == nil
		if matchIsGone && misfits[t] != "" {
			c.release(t, reason, misfits[t])
		} else if matchIsGone {
			c.release(t, domain.ReasonOfferEnded, "")
		}
	}
	c.recent = c.learning.recent // only now, since the tickets that were loaded have been counted before
	return c
}

// inLine orders stored tickets by their waits.
func inLine(a, b *store.Ticket) int {
	return cmp.Or(a.QueuedAt.Compare(b.QueuedAt), cmp.Compare(a.Seq, b.Seq))
}

// misfitReason is why a ticket ends that the rules no longer allow.
func (c *Core) misfitReason() domain.Reason {
	if c.source == nil {
		return domain.ReasonQueueRemoved
	}
	return domain.ReasonRulesChanged
}

func empty(setup Setup, fence store.Fence) *Core {
	c := &Core{
		setup:      setup,
		fence:      fence,
		rules:      domain.DefaultQueue(),
		queueName:  setup.Key.Queue,
		regionName: setup.Key.Region,
		tickets:    map[string]*ticket{},
		forming:    map[string]*forming{},
		running:    map[string]*running{},
		outOfLine:  map[string]*ticket{},
		shared:     newShared(),
		queue:      shards.NewQueue(),
		bands:      new(noBands),
		learning:   cmp.Or(setup.Learning, new(Learning)),
	}
	if name, q, err := setup.Rules.Queue(setup.Key.Queue); err == nil {
		c.source, c.rules = q, q
		c.queueName = name
		if spelled, err := q.Region(setup.Key.Region); err == nil {
			c.regionName = spelled
		}
	}
	c.shape = c.rules.Shape()
	c.learner = shards.NewLearner(c.rules, c.regionName)
	c.sites = newSites(c.rules)
	c.recent = newRecent(c.rules, nil)
	if setup.Bands != nil {
		c.bands = setup.Bands(c.learner.Partition())
	}
	return c
}

// reoffer goes on with a match's offer, unless the rules no longer let it be filled.
func (c *Core) reoffer(m *store.Match, seated map[string]*store.Ticket) {
	if !c.fits(m) || !search.Local(c.rules) {
		c.withdraw(m)
		return
	}
	tickets := map[string]*store.Ticket{}
	for _, id := range ticketsOf(&m.Match) {
		tickets[id] = seated[id]
	}
	c.offer(m, tickets)
}

// resume goes on with a match or a join that was forming.
func (c *Core) resume(f *forming, whole bool, reason domain.Reason, misfits map[*ticket]string) {
	c.forming[f.id] = f
	switch {
	case !whole: // a damaged ticket was set aside
		c.abort(f, domain.ReasonPlacementFailed, func(t *ticket) string { return misfits[t] })
	case slices.ContainsFunc(f.tickets, func(t *ticket) bool { return misfits[t] != "" }),
		f.record.Refill != nil && (!c.fits(f.record) || !search.Local(c.rules)):
		c.abort(f, reason, func(t *ticket) string { return misfits[t] })
	case f.overdue(c.now) || f.record.State == domain.MatchPlacing && c.setup.PlacementTimeout == 0:
		c.restart(f)
	case f.record.State == domain.MatchPlacing:
		c.placing = append(c.placing, f)
	}
}

// NoteRulesVersion sets the version that the matches formed from now on carry.
func (c *Core) NoteRulesVersion(version int) { c.rulesVersion = version }

// Follows reports whether the core's rules for its queue are still those of some rules. If not, a new core is needed.
func (c *Core) Follows(rules domain.Rules) bool {
	name, q, _ := rules.Queue(c.queueName)
	if q != c.source && (name != c.queueName || !reflect.DeepEqual(q, c.source)) {
		return false
	}
	c.source = q
	c.setup.Rules = rules
	return true
}
