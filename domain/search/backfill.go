package search

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/reach"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/ticket"
)

const (
	// joinCredit is what a seat that stands open adds to a joiner's credit, so that it comes before a new match.
	joinCredit = 1
	// joinDistance is how much a joiner's distance in MMR counts. Levelling the teams may take one far from their mean.
	joinDistance = 0.25
)

// An Offer is a match that has seats open: a line-up with some seats pinned, and its site fixed.
type Offer struct {
	// Seated has the entry, player, team and role of each who remains.
	Seated []Seat
	Site   string
	// Since is when the seats were offered. The offer's windows and credit grow from then.
	Since int64
	// WaitS is the wait that the match's limits followed when it formed.
	WaitS float64
	// Most is how many may join. At 0 there is no limit.
	Most int
	// Barred are players who may not join.
	Barred []string
	// AnyLatency is set if the match's own is unknown, so that no joiner is far from it.
	AnyLatency bool
}

// Backfill returns a line-up for each offer, with the seats of its joiners only. Earlier offers choose first.
// If many find nobody, the later ones take turns.
func Backfill(q *domain.Queue, b Batch, offers []Offer) []Lineup {
	pay := &joinersPay{Terms: rule.Terms{Name: "credit", Scope: rule.Team}}
	p := newPipeline(q, pay)
	pay.price = p.price
	p.price.DiscountDistance(joinDistance)
	b.Failing = nil
	p.load(b)
	lineups := make([]Lineup, len(offers))
	for i := range offers {
		j := joining{pipeline: p, Offer: &offers[i], anchor: anchorOf(&offers[i], i)}
		if !p.budget.Grants(j.anchor) {
			continue
		}
		before := p.steps.Worked()
		pay.centre = p.price.CentreAt(j.anchor.MMR, j.anchor.Latency)
		pay.anyLatency = j.AnyLatency
		pay.credit = joinCredit + p.price.Credit(j.anchor, b.Now)
		lineups[i] = j.recruit()
		if len(lineups[i].Seats) == 0 {
			p.budget.Waste(p.steps.Worked() - before)
		}
	}
	return lineups
}

// MayStart reports whether those who remain of an offer may start as they sit.
func MayStart(q *domain.Queue, o Offer, now int64) bool {
	p := newPipeline(q)
	terms := draft.Terms{Site: ticket.SiteOf(q, o.Site), Now: now, Want: len(o.Seated), FormedAfterS: o.WaitS}
	return pin(p.draft, terms, o.Seated) && p.rules.Judge(p.draft, rule.Sides).Breach == 0
}

// pin starts a draft with those who remain, and reports whether there are any, and they still fit the queue's shape.
func pin(d *draft.Draft, terms draft.Terms, seated []Seat) bool {
	d.Reset(terms)
	for _, s := range seated {
		if !d.Pin(s.Entry, s.Player, s.Team, s.Role) {
			return false
		}
	}
	return len(seated) > 0
}

// anchorOf returns what stands in for an offer as an anchor: a ticket at its players' mean, queued when it was made.
func anchorOf(o *Offer, place int) *Entry {
	anchor := &Entry{QueuedAt: o.Since, Since: o.Since, TimeoutAt: Never, Seq: uint64(place), Pace: 1}
	for _, s := range o.Seated {
		anchor.MMR += s.Entry.MMR / float64(len(o.Seated))
		anchor.Latency += s.Entry.Latency / float64(len(o.Seated))
	}
	return anchor
}

// joinersPay is the rule that each joiner pays for their own distance and role, with their credit and the offer's.
type joinersPay struct {
	rule.Terms
	price  *price.Price
	centre price.Centre
	credit float64
	// anyLatency is the offer's.
	anyLatency bool
}

func (r *joinersPay) Breach(g *rule.Group) (players float64) {
	for _, s := range g.Players {
		if !s.MayMove() {
			continue
		}
		c := &g.Draft.Candidates[s.Candidate]
		centre := r.centre
		if r.anyLatency {
			centre.Lag = c.Lag
		}
		if r.price.Distance(c, centre)+r.price.Roles.Of(s.Player.Picks, s.Role) > c.Credit+r.credit {
			players++
		}
	}
	return players
}

// A joining is the search for one offer's joiners.
type joining struct {
	*pipeline
	*Offer
	anchor *Entry
}

// recruit fills as many seats as it can, with the joiners who level the teams best.
func (j *joining) recruit() Lineup {
	seats := j.shape.Seats
	trial := make([]draft.Candidate, 1)
	if len(j.Seated) >= seats || !j.reopen(trial, seats) {
		return Lineup{}
	}
	allowance := j.budget.Asked(j.anchor)
	wanted := j.wantedMMR()
	query := j.query(0, allowance)
	query.Site = j.draft.Site
	r := j.pool.Around(query, wanted, j.anchor.MMR, j.queue.MMRWindow.Final(), func(c *draft.Candidate) bool {
		trial[0] = *c
		return (j.Most == 0 || int(c.Size) <= j.Most) && j.inReach(c.Entry) && j.fitsSomewhere()
	})
	j.steps.Spend(query.Looks - r.Looks)
	costs, players := j.weigh(r, wanted)
	if j.Most > 0 {
		players = min(players, len(j.Seated)+j.Most)
	}
	made := j.largest(min(seats, players), len(j.Seated)+1, allowance, func(want int, a pace.Allowance) attempt {
		j.reopen(r.Candidates, want)
		return j.fill(costs, price.Going{}, a, false)
	})
	if !made.legal {
		return Lineup{}
	}
	return j.start(&made.score)
}

// reopen pins those who remain in a draft that wants so many players. Joiners may leave as it is
// whatever the leavers have broken, but those who fill the match must make its teams level again.
func (j *joining) reopen(candidates []draft.Candidate, want int) bool {
	terms := draft.Terms{
		Candidates: candidates, Site: ticket.SiteOf(j.queue, j.Site), Now: j.pool.Now,
		Want: want, Running: true, FormedAfterS: j.WaitS,
	}
	if !pin(j.draft, terms, j.Seated) {
		return false
	}
	waitS := j.WaitS // no joiner's own wait excuses more
	for _, c := range candidates {
		if c.Entry != nil {
			waitS = max(waitS, c.Entry.WaitS(j.pool.Now))
		}
	}
	excused := rule.Sides
	if want == j.shape.Seats {
		excused = rule.Team
	}
	j.rules.Excuse(j.draft, excused, waitS)
	return true
}

// wantedMMR is the rating that would level the teams if just one has open seats, and otherwise the match's.
func (j *joining) wantedMMR() float64 {
	d := j.draft
	short, others := -1, price.NoExtent
	for team, free := range d.Free {
		switch {
		case free == 0:
			others.Add(d.Tally(team).MMR)
		case short >= 0 || len(d.Free) == 1:
			return j.anchor.MMR
		default:
			short = team
		}
	}
	t, size := d.Tally(short), float64(j.shape.Teams[short].Size)
	wanted := ((others.Low+others.High)/2*size - t.MMR*float64(t.Players)) / float64(d.Free[short])
	width := j.anchor.Windows(j.queue, j.pool.Now).MMRWidth
	return min(max(wanted, j.anchor.MMR-width), j.anchor.MMR+width)
}

// inReach reports whether the offer's windows cover a ticket or its own cover the match, and it is not barred.
func (j *joining) inReach(e *Entry) bool {
	offered, own := j.anchor.Windows(j.queue, j.pool.Now), e.Windows(j.queue, j.pool.Now)
	near := offered.Covers(e) || own.Covers(j.anchor)
	if j.AnyLatency {
		near = offered.CoversMMR(e.MMR) || own.CoversMMR(j.anchor.MMR)
	}
	if !near {
		return false
	}
	return !slices.ContainsFunc(e.Ticket.Players, func(p domain.Player) bool {
		seated := func(s Seat) bool { return s.Entry.Ticket.Players[s.Player].ID == p.ID }
		return slices.Contains(j.Barred, p.ID) || slices.ContainsFunc(j.Seated, seated)
	})
}

// fitsSomewhere reports whether the draft's one candidate could join some team.
func (j *joining) fitsSomewhere() bool {
	d := j.draft
	for team := range d.Free {
		if d.Free[team] < int(d.Candidates[0].Size) {
			continue
		}
		mark := d.Mark()
		d.Add(0, team)
		fits := j.rules.Objection(d, team) == nil && (d.Players < d.Want || j.rules.Judge(d, rule.Sides).Breach == 0)
		d.Undo(mark)
		if fits {
			return true
		}
	}
	return false
}

// weigh returns the candidates' net costs, with a guess at the team gap that each leaves, and counts all players.
func (j *joining) weigh(r *reach.Reach, wantedMMR float64) (costs []float64, players int) {
	costs = j.price.Weigh(nil, r.Candidates, j.price.CentreAt(j.anchor.MMR, j.anchor.Latency))
	perMMR := j.price.PerGap * float64(len(j.shape.Teams)-1) / float64(j.shape.Seats)
	for i, c := range r.Candidates {
		costs[i] += perMMR * math.Abs(c.MMR-wantedMMR)
		players += int(c.Size)
	}
	return costs, players + len(j.Seated)
}
