package search_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// without is what remains of a match once some have left.
func (m match) without(leaves func(seat) bool) match {
	m.teams = slices.Clone(m.teams)
	for i, team := range m.teams {
		m.teams[i] = slices.DeleteFunc(slices.Clone(team), leaves)
	}
	return m
}

func (p *pool) offer(m match) search.Offer {
	o := search.Offer{Site: m.Site, Since: p.now.UnixNano()}
	for i, team := range m.teams {
		for _, s := range team {
			o.Seated = append(o.Seated, search.Seat{Entry: s.entry, Player: s.player, Team: i, Role: s.role})
		}
	}
	return o
}

// joiners returns those of each offer, by team.
func (p *pool) joiners(offers ...search.Offer) (all [][][]seat) {
	tickets := p.byEntry()
	for _, l := range search.Backfill(p.Queue, p.batch(), offers) {
		teams := make([][]seat, p.Teams)
		for _, s := range l.Seats {
			teams[s.Team] = append(teams[s.Team], seat{tickets[s.Entry], s.Player, s.Role})
		}
		all = append(all, teams)
	}
	return all
}

// unwelcome names a rule that joiners break against those who remain, by the rules' loosest terms.
func (r referee) unwelcome(m match, joiners [][]seat) string {
	const waitS = 60
	teams := make([][]seat, len(m.teams))
	for i, team := range joiners {
		teams[i] = slices.Concat(m.teams[i], team)
		left := slices.Clone(r.shape[i].Roles)
		for _, s := range teams[i] {
			at := slices.Index(left, s.role)
			if len(teams[i]) > r.shape[i].Seats || at < 0 && s.role != "" || !r.Autofill && s.who().Fit(s.role) == domain.FitAutofill {
				return "a seat"
			} else if at >= 0 {
				left = slices.Delete(left, at, at+1)
			}
		}
		for _, s := range team {
			if len(slices.DeleteFunc(slices.Clone(team), func(other seat) bool { return other.ticket != s.ticket })) != len(s.players) {
				return "a whole party"
			}
		}
		if len(team) == 0 {
			continue
		} else if len(r.Sites) > 0 && !r.open(m.Site, team, waitS) {
			return "the site"
		} else if why := r.group(teams[i], waitS, len(teams[i]) == r.shape[i].Seats, domain.WithinTeam, cmp.Or(r.shape[i].Name, domain.WithinTeam)); why != "" {
			return why
		}
	}
	everyone := slices.Concat(teams...)
	if len(everyone) == len(m.everyone()) {
		return ""
	} else if now := gap(teams, seat.rating); exceeds(now, r.MaxTeamGap, waitS) && (len(everyone) == r.MatchSeats() || now > gap(m.teams, seat.rating)+slack) {
		return "max_team_gap"
	}
	return r.whoPlays(everyone, waitS, len(everyone) == r.MatchSeats())
}

func TestJoinersKeepEveryRule(t *testing.T) {
	t.Parallel()
	joined := 0
	forSeeds(t, 600, func(r *rand.Rand) error {
		keys := randomKeys(r, smallShapes)
		keys[0] = paidUp + keys[0]
		g := randomGame(r, keys, 40, time.Second)
		g.failing = nil
		late := g.arrivals[20:]
		g.arrivals = g.arrivals[:20]
		p := g.play(g.pool(), 3*time.Second)
		for _, a := range late {
			if t, err := p.admit(a.players...); err == nil {
				p.enqueue(t)
			}
		}
		var running []match
		var offers []search.Offer
		for _, m := range p.matches {
			m = m.without(func(seat) bool { return r.IntN(3) == 0 })
			running, offers = append(running, m), append(offers, p.offer(m))
		}
		p.now = p.now.Add(10 * time.Second)
		given := map[string]bool{}
		for i, teams := range p.joiners(offers...) {
			if why := p.referee().unwelcome(running[i], teams); why != "" {
				return fmt.Errorf("%v: %s is broken where %v join %v", keys, why, match{teams: teams, at: p.now}, running[i])
			}
			for _, s := range slices.Concat(teams...) {
				if given[s.who().ID] {
					return fmt.Errorf("%s is given twice", s.who().ID)
				}
				given[s.who().ID], joined = true, joined+1
			}
		}
		return nil
	})
	if joined < 50 {
		t.Errorf("only %d joined, too few to test anything", joined)
	}
}

func TestAnOpenSeat(t *testing.T) {
	t.Parallel()
	// running is a match at 1500 that the player called gone, at 1400, has left.
	running := func(t *testing.T, keys, others, gone string) (*pool, search.Offer) {
		p := newPool(t, paidUp+"mmr_window: 300, "+keys)
		p.add(with(player(1400), `"id": "gone", %s`, gone))
		for i := range p.MatchSeats() - 1 {
			p.add(with(player([]float64{1500, 1600, 1500}[min(i, 2)]), "%s", others))
		}
		m := p.only(t)
		p.Patience = time.Minute
		return p, p.offer(m.without(func(s seat) bool { return s.who().ID == "gone" }))
	}
	goesTo := func(t *testing.T, p *pool, o search.Offer, want *ticket) {
		t.Helper()
		p.now = p.now.Add(time.Second)
		if got := slices.Concat(p.joiners(o)[0]...); len(got) != 1 || got[0].ticket != want {
			t.Errorf("got %v, want %s", match{teams: [][]seat{got}, at: p.now}, want.ID)
		}
	}
	const none = `"name": ""`
	t.Run("goes to whoever levels the teams", func(t *testing.T) {
		p, o := running(t, "team_size: 3", none, none)
		p.solos(1600, 1250)
		for i := range 300 {
			p.solos(float64(1470 + i/3))
		}
		goesTo(t, p, o, p.add(player(1405)))
	})
	t.Run("goes to whoever picked its role", func(t *testing.T) {
		p, o := running(t, "roles: [tank, dps]", none, `"primary_role": "tank"`)
		p.add(player(1400, "dps"))
		goesTo(t, p, o, p.add(player(1450, "tank")))
	})
	t.Run("goes to nobody who is barred, or too many", func(t *testing.T) {
		p, o := running(t, "team_size: 3", none, none)
		o.Barred = []string{"gone"}
		p.add(with(player(1400), `"id": "gone"`))
		p.add(party(2, player(1400))...)
		goesTo(t, p, o, p.add(player(1550)))
	})
	t.Run("goes to whoever a count needs, however many are nearer", func(t *testing.T) {
		p, o := running(t, "team_size: 3, constraints: [{count: class, is: medic, min: 1}]", `"tags": {"class": "scout"}`, `"tags": {"class": "medic"}`)
		for range 300 {
			p.add(with(player(1510), `"tags": {"class": "scout"}`))
		}
		goesTo(t, p, o, p.add(with(player(1300), `"tags": {"class": "medic"}`)))
	})
	t.Run("goes to a solo, however many parties are nearer", func(t *testing.T) {
		p, o := running(t, "team_size: 3", none, none)
		for i := range 300 {
			p.add(party(2, player(float64(1400+i)))...)
		}
		goesTo(t, p, o, p.add(player(1300)))
	})
	t.Run("is held to max_team_gap", func(t *testing.T) {
		p, o := running(t, "team_size: 3, max_team_gap: 5", none, none)
		p.solos(1420, 1380, 1500)
		if got := slices.Concat(p.joiners(o)[0]...); len(got) > 0 {
			t.Errorf("%s joined", got[0].ID)
		}
		goesTo(t, p, o, p.add(player(1410)))
	})
}

func TestLegalAsksWhetherThoseWhoRemainMayStart(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+"team_size: 3, min_team_size: {steps: {0s: 3, 30s: 2}}")
	p.solos(slices.Repeat([]float64{1500}, 6)...)
	m := p.only(t)
	for _, tc := range []struct {
		leavers int
		waitS   float64
		want    bool
	}{{0, 0, true}, {1, 29, false}, {1, 30, true}, {2, 30, false}} {
		o := p.offer(m.without(func(s seat) bool { return slices.Contains(m.teams[0][:tc.leavers], s) }))
		if o.WaitS = tc.waitS; search.MayStart(p.Queue, o, p.now.UnixNano()) != tc.want {
			t.Errorf("%+v: got the opposite", tc)
		}
	}
}

func TestAnOfferBehindManyThatFindNobodyGetsItsTurn(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+"team_size: 1, constraints: [{same: mode}]")
	offerOf := func(mode string) search.Offer {
		leaver := p.add(with(player(1500), `"tags": {"mode": %q}`, mode))
		p.add(with(player(1500), `"tags": {"mode": %q}`, mode))
		return p.offer(p.only(t).without(func(s seat) bool { return s.ticket == leaver }))
	}
	offers := append(slices.Repeat([]search.Offer{offerOf("empty")}, 500), offerOf("m0"))
	for i := range 100 {
		p.add(with(player(1500), `"tags": {"mode": "m%d"}`, i))
	}
	const ticks = 64
	turns := 0
	for range ticks {
		p.now = p.now.Add(time.Second)
		turns += len(slices.Concat(p.joiners(offers...)[len(offers)-1]...))
	}
	if turns == 0 || turns == ticks {
		t.Errorf("it was searched on %d of %d ticks", turns, ticks)
	}
}
