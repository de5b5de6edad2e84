package search

import (
	"math"
	"slices"
	"sort"

	"github.com/muster/muster/domain"
)

const (
	// joinCredit is what a seat that stands open adds to a joiner's credit from the start, so that it comes before a new match.
	joinCredit = 1
	// joinDistance is how much a joiner's distance in MMR counts. Levelling the teams may take one who is far from their mean.
	joinDistance = 0.25
)

// An Offer is a match that has seats open. It is an anchor with some seats taken and its site fixed.
type Offer struct {
	// Seated has the entry, player, team and role of each who remains.
	Seated []Seat
	Site   string
	// Since is when the seats were offered. The offer's windows and credit grow from then.
	Since int64
	// WaitS is the wait that the match's limits followed when it formed.
	WaitS float64
	// Barred are players who may not join.
	Barred []string
}

// Backfill returns a line-up for each offer, with the seats of its joiners only. Earlier offers choose first.
func Backfill(q *domain.Queue, b Batch, offers []Offer) []Lineup {
	c := newCredit(q)
	c.forced, c.perMMR, b.Failing = 0, joinDistance*c.perMMR, nil
	c.rules = slices.DeleteFunc(c.rules, func(r rule) bool { return r.label == labelShort })
	c.load(b)
	c.plain = false // those who remain may be picky
	lineups := make([]Lineup, len(offers))
	for i := range offers {
		if o := &offers[i]; len(o.Seated) < c.total && c.pin(o) && c.gatherJoiners(o) {
			lineups[i] = c.join()
		}
	}
	return lineups
}

// MayStart reports whether those who remain of an offer may start as they sit.
func MayStart(q *domain.Queue, o Offer, now int64) bool {
	c := newCredit(q)
	c.now = now
	return c.pin(&o) && c.appraise(c.draft, false).breach == 0
}

// pin seats those who remain, and reports whether there are any, and they still fit the rules' shape.
func (c *credit) pin(o *Offer) bool {
	vacate(c.draft, nil)
	centre := &Entry{QueuedAt: o.Since, since: o.Since, pace: 1}
	for _, s := range o.Seated {
		if s.Team >= len(c.teams) {
			return false
		}
		seats, e := c.draft.of(&c.teams[s.Team]), s.Entry
		i := slices.IndexFunc(seats, func(p pick) bool { return p.entry == nil && c.roleNames[p.role] == s.Role })
		if i < 0 {
			return false
		}
		p := pick{entry: e, player: uint8(s.Player), slot: pinned, lag: e.Latency, latency: e.members[s.Player].latency}
		if c.sited {
			p.lag, p.latency = 0, e.Ticket.Players[s.Player].Pings[o.Site]
		}
		seats[i].give(p)
		centre.MMR, centre.Latency = centre.MMR+e.MMR/float64(len(o.Seated)), centre.Latency+e.Latency/float64(len(o.Seated))
	}
	c.reach = c.reachOf(centre, ping{site: o.Site, bit: siteSet(SiteBit(c.queue, o.Site))}, c.now)
	if !c.sited {
		c.site = ping{}
	}
	c.leastS, c.assumedS = o.WaitS, o.WaitS
	return len(o.Seated) > 0
}

// excuse lets joiners leave as it is whatever the leavers have broken. Only those who fill the match must make its teams level again.
func (c *credit) excuse(filling bool) {
	c.begin()
	c.appraise(c.draft, true)
	waitS := max(c.assumedS, c.oldestWaitS()) // no joiner's own wait excuses more
	for i := range c.rules {
		r := &c.rules[i]
		if r.excused = 0; r.teams == nil && (!filling || !r.final) {
			r.excused = r.strain(c.ask(c.draft, waitS))
		}
		for team, within := range r.teams {
			if g := c.ask(c.draft.of(&c.teams[team]), waitS); within && len(g.picks) > 0 {
				r.excused = max(r.excused, r.strain(g))
			}
		}
	}
}

// wantedMMR is the rating that would level the teams if just one has open seats, and otherwise the match's.
func (c *credit) wantedMMR() float64 {
	c.tally(c.draft, new(verdict))
	short, others := -1, noRange
	for i, t := range c.balance.teams {
		if t.players == c.teams[i].size {
			others.add(t.mmr / float64(t.players))
		} else if short >= 0 {
			return c.mmr
		} else {
			short = i
		}
	}
	if len(c.teams) == 1 {
		return c.mmr
	}
	t, size := &c.balance.teams[short], c.teams[short].size
	wanted := ((others.low+others.high)/2*float64(size) - t.mmr) / float64(size-t.players)
	return min(max(wanted, c.mmr-c.mmrWidth), c.mmr+c.mmrWidth)
}

// gatherJoiners finds the tickets nearest to the rating that is wanted, of those that the offer's windows cover, or whose own cover the match.
func (c *credit) gatherJoiners(o *Offer) bool {
	barred := slices.Clone(o.Barred)
	for _, s := range o.Seated {
		barred = append(barred, s.Entry.Ticket.Players[s.Player].ID)
	}
	slices.Sort(barred)
	wanted := c.wantedMMR()
	middle := sort.Search(len(c.slots), func(i int) bool { return c.slots[i].mmr >= wanted })
	widest := c.queue.MMRWindow.After(foreverS)
	c.found = c.found[:0]
	c.excuse(true)
	for way, step := range ways {
		full := len(c.found) + c.nearest()
		for i, left := middle+way-1, maxWalk; uint(i) < uint(len(c.slots)) && len(c.found) < full && left > 0 && math.Abs(c.slots[i].mmr-c.mmr) <= widest; i, left = i+step, left-1 {
			if c.mayJoin(i, o.Seated[0].Entry, barred, c.total-len(o.Seated)) {
				c.found = append(c.found, int32(i))
			}
		}
	}
	c.rank()
	for n, i := range c.found {
		c.bases[n] += c.perGap * math.Abs(c.slots[i].mmr-wanted) * float64(len(c.teams)-1) / float64(c.total)
	}
	return len(c.found) > 0
}

func (c *credit) mayJoin(i int, seated *Entry, barred []string, open int) bool {
	s := &c.slots[i]
	e := s.entry
	if c.taken(i) || !c.covers(e) && !windowsOf(c.queue, e, c.now).covers(c.anchor) || e.pool != seated.pool {
		return false
	}
	if s.lag = c.lag(&c.reach, e); math.IsInf(s.lag, 1) || slices.ContainsFunc(e.Ticket.Players, func(p domain.Player) bool { return holds(barred, p.ID) }) {
		return false
	}
	for team := range c.teams {
		seats := c.draft.of(&c.teams[team])
		if _, cost := c.openSeat(seats, &e.members[0]); c.spareCredit(s) < cost {
			continue
		}
		fits := true
		for player := 0; fits && player < e.Size(); player++ {
			fits = c.place(seats, c.pickOf(int32(i), player), new(roleSet))
		}
		if fits = fits && c.objection(c.draft, e, team) == nil; fits && e.Size() == open && slices.ContainsFunc(c.rules, func(r rule) bool { return r.levels() }) {
			fits = c.appraise(c.draft, false).breach == 0
		}
		if vacate(seats, e); fits {
			return true
		}
	}
	return false
}

// spareCredit is what a joiner has left for their role.
func (c *credit) spareCredit(s *slot) float64 {
	return s.credit + joinCredit + c.credit(c.anchor, c.now) - c.mmrCost(s.mmr-c.mmr) - c.latencyCost(s.lag-c.latency)
}

// join fills as many seats as it can, with the joiners who level the teams best and can pay for their roles.
func (c *credit) join() Lineup {
	seated := c.begin()
	for want := min(c.total, seated+c.inReach()); want > seated; want-- {
		c.want, c.deepest = want, 0
		c.excuse(want == c.total)
		if c.lineUpByCost(); !c.fillFromStart(c.quickSteps() + smallSteps/2) {
			want = min(want, c.deepest+1)
			continue
		}
		c.trade(c.appraise(c.draft, false), false)
		joiners := 0
		for i := range c.draft {
			if p := &c.draft[i]; p.entry != nil && p.slot != pinned && !c.welcome(p) {
				vacate(c.draft, p.entry)
			}
		}
		v := c.appraise(c.draft, false)
		for i := range c.draft {
			if p := &c.draft[i]; p.entry != nil && p.slot != pinned && v.breach == 0 {
				c.take(int(p.slot))
				joiners++
			}
		}
		if joiners > 0 {
			l := c.lineup(c.draft, &c.reach, &v)
			l.Anchor = l.Seats[0].Entry
			return l
		}
	}
	return Lineup{}
}

// welcome reports whether a joiner can pay for their role, and has not traded one breach for another that was excused.
func (c *credit) welcome(p *pick) bool {
	return c.roleCost(p.member(), int(p.role)) <= c.spareCredit(&c.slots[p.slot]) && c.objection(c.draft, p.entry, int(p.team)) == nil
}
