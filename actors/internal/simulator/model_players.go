package simulator

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// accounts is what the model knows of players.
type accounts struct {
	// ratings has each player's by pool: where they began, and the moves of the results that stand.
	ratings  map[string]map[string]domain.Rating
	erasures map[string]int
	// barred has the least that each player's cooldown lasts, by queue, or for all under the empty name.
	barred map[string]map[string]time.Time
}

func newAccounts() accounts {
	return accounts{map[string]map[string]domain.Rating{}, map[string]int{}, map[string]map[string]time.Time{}}
}

// A move is what one result did to one rating.
type move struct {
	player, pool string
	by           float64
	erasures     int
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

// verdictOf tells results apart, but for their leavers.
func verdictOf(r domain.Result) string {
	return fmt.Sprint(*cmp.Or(r.Winner, new(-1)), r.Ranks, r.Outcome)
}

// followResult takes a match's earlier result back, and counts its new one.
func (m *model) followResult(g *match, r *store.Match) {
	verdict := verdictOf(*r.Result)
	if len(g.verdicts) > 0 && !g.timedOut {
		m.seen["result replaced"]++
		countsOnce.require(slices.Contains(g.corrections, verdict), "%s has a second result, which is no correction", g.id)
	}
	countsOnce.require(!r.TimedOut || len(g.verdicts) == 0, "%s timed out after it had a result", g.id)
	g.timedOut = r.TimedOut
	for _, old := range g.moves {
		if old.erasures == m.erasures[old.player] {
			rating := m.ratings[old.player][old.pool]
			m.ratings[old.player][old.pool] = domain.Rating{MMR: rating.MMR - old.by, Games: rating.Games - 1}
		}
	}
	g.verdicts = append(g.verdicts, verdict)
	g.moves = nil
	for _, c := range r.Changes {
		moved := slices.ContainsFunc(g.moves, func(m move) bool { return m.player == c.Player })
		countsOnce.require(!moved, "%s moves %s twice", g.id, c.Player)
		rating, known := m.ratings[c.Player][c.Pool]
		known = known && rating.Games > 0 // or else this match starts it
		countsOnce.require(!known || near(c.Before, rating.MMR),
			"%s moves %s from %v, and their other results make %v", g.id, c.Player, c.Before, rating.MMR)
		if m.ratings[c.Player] == nil {
			m.ratings[c.Player] = map[string]domain.Rating{}
		}
		m.ratings[c.Player][c.Pool] = domain.Rating{MMR: c.After, Games: rating.Games + 1}
		g.moves = append(g.moves, move{c.Player, c.Pool, c.After - c.Before, m.erasures[c.Player]})
	}
	for team, t := range r.Teams {
		for _, s := range slices.Concat(t.Players, t.Left) {
			m.checkMove(g, r, team, s)
		}
	}
}

// checkMove holds what a result did to one player to what it says of them.
func (m *model) checkMove(g *match, r *store.Match, team int, s domain.Seat) {
	i := slices.IndexFunc(g.moves, func(m move) bool { return m.player == s.ID })
	result := r.Result
	erased := m.erasures[s.ID] != g.erasures[s.ID]
	left := slices.Contains(result.Leavers, s.ID)
	ratedRight.require(left || !slices.Contains(g.left, s.ID), "%s left %s, and is not among its leavers", s.ID, g.id)
	doubt := m.tickets[s.Ticket].raced
	if i < 0 {
		spared := r.Pool == "" || r.Uneven || erased || doubt || result.Outcome == domain.OutcomeVoid
		ratedRight.require(spared, "%s does not rate %s", g.id, s.ID)
		return
	}
	ratedRight.require(!erased || doubt, "%s rates %s, who was erased since", g.id, s.ID)
	ratedRight.require(left || result.Outcome != domain.OutcomeVoid, "%s is void, and rates %s", g.id, s.ID)
	won, lost := standing(*result, team, len(r.Teams))
	by := g.moves[i].by
	switch {
	case !left && (won || !s.JoinedAt.IsZero()):
		ratedRight.require(by > 0 || near(by, 0), "%s, who won or joined %s, moves by %v", s.ID, g.id, by)
	case lost, left:
		ratedRight.require(by < 0 || near(by, 0), "%s, who lost or left %s, moves by %v", s.ID, g.id, by)
	}
}

// standing reports whether a team alone came first, or alone came last.
func standing(r domain.Result, team, teams int) (won, lost bool) {
	if r.Winner != nil {
		return *r.Winner == team, teams == 2 && *r.Winner != team
	} else if len(r.Ranks) < 2 {
		return false, false
	}
	others := slices.Delete(slices.Clone(r.Ranks), team, team+1)
	return r.Ranks[team] < slices.Min(others), r.Ranks[team] > slices.Max(others)
}

// followPlayers takes in what has no events: erasures, and an operator's cooldowns, which alone have no fence.
func (m *model) followPlayers(b *store.Batch) {
	for _, e := range b.Erasures {
		m.seen["erasure"]++
		m.erasures[e.Player]++
		if t := m.holder[e.Player]; t != nil {
			t.raced = true
		}
		delete(m.ratings, e.Player)
		delete(m.barred, e.Player)
		m.forgetExcuses(e.Player)
		m.checkRatingRow(e.Player)
	}
	if len(b.Fences) == 0 {
		m.seen["cooldown set or lifted"]++
		p := b.Players[0]
		m.forgetExcuses(p.ID)
		m.barred[p.ID] = map[string]time.Time{"": p.PenalisedUntil}
	}
}

func (m *model) penalise(players []string, queue string, at time.Time) {
	for _, id := range players {
		if m.barred[id] == nil {
			m.barred[id] = map[string]time.Time{}
		}
		m.barred[id][queue] = at.Add(leastCooldown)
	}
}

// checkCooledDown is for a player who has just been queued. No region in a batch is past the batch's time.
func (m *model) checkCooledDown(player, queue string) {
	for _, until := range []time.Time{m.barred[player][queue], m.barred[player][""]} {
		cooledDown.require(!m.landed.At.Before(until), "%s is queued %v early", player, until.Sub(m.landed.At))
	}
}

func (m *model) checkPlayerRow(id string) {
	stored := cmp.Or(row(m.store.Players, id), &store.Player{}).Ticket
	held := cmp.Or(m.holder[id], &ticket{}).id
	oneMatch.require(stored == held, "%s is on %q, and their record says %q", id, held, stored)
}

func (m *model) checkRatingRow(player string) {
	stored := cmp.Or(row(m.store.Ratings, player), &store.Ratings{}).Pools
	countsOnce.require(len(stored) == len(m.ratings[player]),
		"%s has %d ratings, and results in %d pools", player, len(stored), len(m.ratings[player]))
	for _, r := range stored {
		want := m.ratings[player][r.Pool]
		countsOnce.require(near(r.MMR, want.MMR) && r.Games == want.Games,
			"%s has %v from %d games in %s, and their results make %v from %d",
			player, r.MMR, r.Games, r.Pool, want.MMR, want.Games)
	}
}
