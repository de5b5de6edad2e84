package search

import (
	"cmp"
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

// A pick is a seat of a draft, and who has it.
type pick struct {
	entry        *Entry // nil if it is open
	mmr, latency float64
	// lag and credit are the ticket's, for each of its players.
	lag, credit        float64
	slot               int32 // in the batch, or pinned
	player, role, team uint8
}

// pinned is the slot of a player who keeps their seat, in a match that is running.
const pinned = -1

func (p *pick) member() *member           { return &p.entry.members[p.player] }
func (p *pick) particulars() *particulars { return p.entry.particulars(int(p.player)) }
func (p *pick) id() string                { return p.entry.Ticket.Players[p.player].ID }
func (p *pick) solo() bool                { return p.entry != nil && len(p.entry.members) == 1 && p.slot != pinned }

// give puts a player in the seat, or opens it.
func (p *pick) give(to pick) {
	to.role, to.team = p.role, p.team
	if *p = to; to.entry != nil {
		p.mmr = to.entry.rating(int(to.player), int(to.role))
	}
}

func swap(a, b *pick) {
	was := *a
	a.give(*b)
	b.give(was)
}

// A draft is a line-up in the making: every seat of the shape, in its order.
type draft []pick

func (s *shape) newDraft() (d draft) {
	for i, t := range s.teams {
		for _, role := range t.seatRoles {
			d = append(d, pick{role: uint8(role), team: uint8(i)})
		}
	}
	return d
}

func (d draft) of(t *team) []pick { return d[t.first : t.first+t.size] }

// vacate opens a ticket's seats, or with nil all of them.
func vacate(seats []pick, e *Entry) {
	for i := range seats {
		if p := &seats[i]; e == nil || p.entry == e {
			*p = pick{role: p.role, team: p.team}
		}
	}
}

// A judge holds drafts to a game's rules, and prices them.
type judge struct {
	*game
	now     int64
	failing []string // sites
	// assumedS is a wait that the line-up's oldest ticket is taken to have, before it is seated.
	assumedS float64
	// leastS is the wait that those who are pinned had.
	leastS float64

	asked   group
	tagged  tagged.Group
	balance balance
	ratings []float64
}

// clock returns the wait that a draft's limits follow, and whether it has a picky ticket.
func (j *judge) clock(d draft) (waitS float64, picky bool) {
	oldest, newest := int64(math.MaxInt64), int64(math.MinInt64)
	for i := range d {
		if e := d[i].entry; e != nil {
			if picky = picky || e.picky; d[i].slot != pinned {
				oldest, newest = min(oldest, e.since), max(newest, e.since)
			}
		}
	}
	switch {
	case oldest > newest:
		return j.assumedS, picky
	case j.queue.RelaxBy == domain.RelaxByNewest:
		return min(seconds(j.now-newest), cmp.Or(j.leastS, foreverS)), picky
	}
	return max(seconds(j.now-oldest), j.assumedS), picky
}

// ask makes a group of the players in some seats.
func (j *judge) ask(seats []pick, waitS float64) *group {
	picks := j.asked.picks[:0]
	for i := range seats {
		if seats[i].entry != nil {
			picks = append(picks, seats[i])
		}
	}
	j.asked = group{picks: picks, waitS: waitS, now: j.now, balance: &j.balance, tagged: &j.tagged}
	return &j.asked
}

// objection returns a rule that a draft can no longer keep, now that a ticket has joined a team.
func (j *judge) objection(d draft, newcomer *Entry, team int) *rule {
	waitS, picky := j.clock(d)
	if !j.ruled && !picky {
		return nil
	}
	for scope, seats := range [2][]pick{d.of(&j.teams[team]), d} {
		var g *group
		for i := range j.rules {
			r := &j.rules[i]
			inScope := scope == 1 && r.teams == nil || scope == 0 && r.teams != nil && r.teams[team]
			if !inScope || r.final || r.pools || r.cost > 0 || r.personal && !picky || !r.holdsAt(waitS) {
				continue
			}
			if g == nil {
				g = j.ask(seats, waitS)
				g.newcomer, g.room = newcomer, len(seats)-len(g.picks)
			}
			if r.strain(g) > 0 {
				return r
			}
		}
	}
	return nil
}

// try holds a draft to every rule, or with rough to those that its choice of sides is unlikely to change.
func (j *judge) try(d draft, rough bool, v *verdict) {
	waitS, picky := j.clock(d)
	for team := -1; team < len(j.teams); team++ {
		var g *group
		teamRules := false
		for i := range j.rules {
			r := &j.rules[i]
			if r.pools || r.personal && !picky || r.final && rough || !r.holdsAt(waitS) {
				continue
			}
			if teamRules = teamRules || r.teams != nil; (team < 0) != (r.teams == nil) || team >= 0 && !r.teams[team] {
				continue
			}
			if g == nil && team < 0 {
				g = j.ask(d, waitS)
			} else if g == nil {
				g = j.ask(d.of(&j.teams[team]), waitS)
			}
			if len(g.picks) > 0 {
				v.charge(r, r.strain(g))
			}
		}
		if !teamRules {
			return
		}
	}
}
