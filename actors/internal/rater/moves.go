package rater

import (
	"cmp"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// A stake is what one player has in a game.
type stake struct {
	store.Participant
	pool *pool
	// account is nil for one who is not rated, since they or their pool are gone. They stand in with their seat's MMR.
	account *account
	// stored is their rating now, and without is that less what an earlier result of this game did to it.
	stored, without store.Rating
	undone          bool
	// fixedFrom is set if their rating was set or deleted since an earlier result moved it, to its origin then.
	fixedFrom int64
}

// rateAll moves the ratings of a game's players by a result, in place of any earlier one. A result
// is judged by the ratings that the first one met, so the moves of later games stand as they were.
func (g game) rateAll(result domain.Result) ([]domain.RatingChange, store.Verdict) {
	stakes := make([]stake, len(g.participants))
	for i := range stakes {
		stakes[i] = g.stakeOf(i)
	}
	verdict := store.Verdict{Basis: g.match.Verdict.Basis, Taught: g.match.Verdict.Taught}
	if verdict.Basis == nil || g.match.TimedOut {
		verdict.Basis = nil
		for i := range stakes {
			r := stakes[i].without
			verdict.Basis = append(verdict.Basis, domain.Rating{MMR: r.MMR, Uncertainty: r.Uncertainty, Games: r.Games})
		}
	}
	after := g.learn(stakes, &verdict, result)
	var changes []domain.RatingChange
	for i := range stakes {
		s := &stakes[i]
		change, listed := g.settle(s, verdict.Basis[i], after[i])
		if !listed {
			continue
		}
		origin := s.fixedFrom
		if origin == 0 {
			origin = s.account.ratings.In(change.Pool).Origin
		}
		changes = append(changes, change)
		verdict.Settled = append(verdict.Settled, after[i].Uncertainty)
		verdict.Origins = append(verdict.Origins, origin)
	}
	if !slices.ContainsFunc(verdict.Settled, func(u float64) bool { return u != 0 }) {
		verdict.Settled = nil
	}
	return changes, verdict
}

// settle stores what a result does to one player, and returns their line of the match's changes if they have one.
func (g game) settle(s *stake, basis domain.Rating, after rating.Player) (_ domain.RatingChange, listed bool) {
	rated := after.Rating != basis
	changed := rated || s.undone || s.fixedFrom != 0
	if s.account == nil || !changed {
		return domain.RatingChange{}, false
	}
	to := s.without
	if rated && s.fixedFrom == 0 {
		to.Rating = moved(to.Rating, basis, after.Rating)
		to.Traces = after.Traces
		if ended := cmp.Or(g.match.EndedAt, g.batch.At); ended.After(to.PlayedAt) {
			to.PlayedAt = ended
		}
	}
	change := domain.RatingChange{Player: s.ID, Pool: to.Pool, MatchID: g.match.ID, At: g.batch.At, After: to.MMR}
	if s.fixedFrom == 0 {
		change.Before = s.stored.MMR // history has what the player saw
		g.rate(s.account, to, change)
	}
	change.Before = s.without.MMR
	change.TierBefore, change.TierAfter = s.without.Tier, s.pool.Ladder.Tier(to.Rating)
	return change, rated || s.fixedFrom != 0
}

// model returns the rules that rate the match: its queue's, or those of another queue
// in its pool, or else the defaults of the pool's last model, or of the one that it formed under.
func (g game) model() *domain.Queue {
	if q := judge(g.rules, g.match.Pool, g.match.Queue); q != nil {
		return q
	}
	return g.homePool(g.match.Pool).Ladder.Queue()
}

// homePool returns a pool that the match rates in. One that has had no model takes the match's.
func (g game) homePool(name string) *pool {
	p := g.pool(name)
	if p.Ladder.Model == "" && !g.deletedSince(p, &g.match.Match) {
		q := domain.DefaultQueue()
		q.Rating = g.match.Model
		g.setLadder(p, ladder.Of(q))
	}
	return p
}

func (g game) stakeOf(participant int) stake {
	s := stake{Participant: g.participants[participant]}
	name, role := g.match.Pool, ""
	if q := judge(g.rules, name, g.match.Queue); q != nil && store.PoolKey(q.RatingPool) == store.PoolKey(name) {
		name = q.RatingPool // as the rules spell it now
	}
	plain := name
	if g.match.ByRole {
		name, role = store.RolePool(plain, s.Role), s.Role
	}
	s.pool = g.homePool(name)
	if g.wasErased(s.ID) || g.deletedSince(s.pool, &g.match.Match) {
		s.stored.MMR = s.MMR
		s.without = s.stored
		return s
	}
	s.account = g.accounts[s.ID]
	s.stored = s.account.ratingIn(s.pool, name)
	if !s.stored.Counts() {
		start, known := s.account.ratings.Of(plain, role)
		if !known {
			start.MMR = s.MMR
		}
		s.stored.Rating, s.stored.Traces = start, rating.Traces{}
		s.stored.Tier = s.pool.Ladder.Tier(start)
	}
	s.without = s.stored
	earlier := slices.IndexFunc(g.match.Changes, func(c domain.RatingChange) bool { return c.Player == s.ID })
	switch {
	case earlier < 0:
	case s.stored.Origin != g.match.Verdict.Origin(earlier):
		s.fixedFrom = g.match.Verdict.Origin(earlier)
	default:
		s.without = g.undo(&s, participant, earlier)
		s.undone = true
	}
	return s
}

// undo takes one of the match's changes out of a participant's rating. An uncertainty or a tier that a later game has
// moved stays.
func (g game) undo(s *stake, participant, earlier int) store.Rating {
	r := s.stored
	change := g.match.Changes[earlier]
	verdict := g.match.Verdict
	if verdict.Settled != nil && r.Uncertainty == verdict.Settled[earlier] {
		r.Uncertainty = verdict.Basis[participant].Uncertainty
	}
	r.MMR = shifted(r.MMR, change.After, change.Before)
	r.Games = max(0, r.Games-1)
	r.Traces = r.Traces.Without(change.After - change.Before)
	if r.Tier == change.TierAfter {
		r.Tier = change.TierBefore
	}
	r.Tier = s.pool.Ladder.Tier(r.Rating)
	if r.Games == 0 {
		r.PlayedAt = time.Time{}
	}
	return r
}

// moved returns a rating after a game that took another from before to after.
func moved(r, before, after domain.Rating) domain.Rating {
	if r.Uncertainty == before.Uncertainty {
		r.Uncertainty = after.Uncertainty
	}
	r.MMR = shifted(r.MMR, before.MMR, after.MMR)
	r.Games++
	return r
}

// shifted moves an MMR as far as from one to another, and rounds nothing if it is the first.
func shifted(mmr, from, to float64) float64 { return max(0, min(to+(mmr-from), domain.MaxMMR)) }

// learn returns each participant as a result leaves them. The pool learns from a match once.
func (g game) learn(stakes []stake, verdict *store.Verdict, result domain.Result) (after []rating.Player) {
	teams := make([]rating.Team, len(g.match.Teams))
	for t := range teams {
		teams[t].Side = g.match.Teams[t].Name
	}
	for i := range stakes {
		s := &stakes[i]
		teams[s.Team].Players = append(teams[s.Team].Players, rating.Player{
			ID: s.ID, Rating: verdict.Basis[i], Traces: s.without.Traces, Party: s.Group(),
			New: !s.without.Counts() && slices.Contains(g.match.Newcomers, s.ID), Joined: !s.JoinedAt.IsZero(),
		})
	}
	if q := g.model(); !g.match.Uneven || q.RateUneven {
		p := g.pool(g.match.Pool)
		learned := p.Learned
		teams = learned.Learn(q, teams, result)
		teaches := learned.Games > p.Learned.Games && !verdict.Taught && !g.deletedSince(p, &g.match.Match)
		if teaches {
			g.revisePool(p)
			p.Learned = learned
			p.Played = true
			verdict.Taught = true
		}
	}
	for _, team := range teams {
		after = append(after, team.Players...)
	}
	return after
}
