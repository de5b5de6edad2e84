package rater

import (
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// A stake is what one player has in a game.
type stake struct {
	store.Sitter
	pool string
	// account is nil for one who was erased since. They stand in with their seat's MMR, and are not rated.
	account *account
	// stored is their rating now, and without is that less what an earlier result of this game did to it.
	stored, without domain.Rating
	undone          bool
}

// rateAll moves the ratings of a game's players by a result, in place of any earlier one. A result
// is judged by the ratings that the first one met, so the moves of later games stand as they were.
func (g game) rateAll(result domain.Result) (changes []domain.RatingChange, verdict store.Verdict) {
	q := g.model()
	stakes := g.stakes(q)
	if verdict.Basis = g.match.Verdict.Basis; verdict.Basis == nil {
		for _, s := range stakes {
			verdict.Basis = append(verdict.Basis, s.without)
		}
	}
	after := verdict.Basis
	if !g.match.Uneven || q.RateUneven {
		after = g.learn(q, verdict.Basis, result)
	}
	for i, s := range stakes {
		rated := after[i] != verdict.Basis[i]
		if s.account == nil || !rated && !s.undone {
			continue
		}
		change := domain.RatingChange{Player: s.ID, Pool: s.pool, MatchID: g.match.ID, At: g.batch.At}
		to := s.without
		if rated {
			to = moved(s.without, verdict.Basis[i], after[i])
			change.Before, change.After = s.without.MMR, to.MMR
			changes, verdict.Settled = append(changes, change), append(verdict.Settled, after[i].Uncertainty)
		}
		change.Before, change.After = s.stored.MMR, to.MMR // history has what the player saw
		g.rate(s.account, q, to, change)
	}
	if !slices.ContainsFunc(verdict.Settled, func(u float64) bool { return u != 0 }) {
		verdict.Settled = nil
	}
	return changes, verdict
}

// model returns the rules that rate the match: its queue's, or those of another
// queue in its pool, or else the defaults of the model that it formed under.
func (g game) model() *domain.Queue {
	q := judge(g.rules, g.match.Pool, g.match.Queue)
	if q == nil {
		q = domain.DefaultQueue()
		q.Rating, q.RatingPool = g.match.Model, g.match.Pool
	}
	return q
}

func (g game) stakes(q *domain.Queue) []stake {
	stakes := make([]stake, len(g.sitters))
	for i, sitter := range g.sitters {
		s, a := &stakes[i], g.accounts[sitter.ID]
		s.Sitter, s.pool, s.stored = sitter, q.RatingPool, domain.Rating{MMR: sitter.MMR}
		found, known := store.RatingOf(a.player, a.ratings, s.pool)
		if g.match.ByRole {
			found, known = store.RatingAs(a.player, a.ratings, s.pool, s.Role)
			s.pool = store.RolePool(s.pool, s.Role)
		}
		if !g.wasErased(s.ID) {
			if s.account = a; known {
				s.stored = found
			}
		}
		s.without = s.stored
		if c := slices.IndexFunc(g.match.Changes, func(c domain.RatingChange) bool { return c.Player == s.ID }); c >= 0 && s.account != nil && a.ratings.In(s.pool) != nil {
			s.without, s.undone = g.undo(s.stored, i, c), true
		}
	}
	return stakes
}

// undo takes one of the match's changes out of a sitter's rating. An uncertainty that a later game has moved stays.
func (g game) undo(r domain.Rating, sitter, c int) domain.Rating {
	change, verdict := g.match.Changes[c], g.match.Verdict
	if verdict.Settled != nil && r.Uncertainty == verdict.Settled[c] {
		r.Uncertainty = verdict.Basis[sitter].Uncertainty
	}
	r.MMR, r.Games = shifted(r.MMR, change.After, change.Before), max(0, r.Games-1)
	return r
}

// moved returns a rating after a game that took another from before to after.
func moved(r, before, after domain.Rating) domain.Rating {
	if r.Uncertainty == before.Uncertainty {
		r.Uncertainty = after.Uncertainty
	}
	r.MMR, r.Games = shifted(r.MMR, before.MMR, after.MMR), r.Games+1
	return r
}

// shifted moves an MMR as far as from one to another, and rounds nothing if it is the first.
func shifted(mmr, from, to float64) float64 { return max(0, min(to+(mmr-from), domain.MaxMMR)) }

// learn returns a rating for each sitter. A joiner can gain, but not lose.
func (g game) learn(q *domain.Queue, before []domain.Rating, result domain.Result) []domain.Rating {
	teams := make([][]domain.Rating, len(g.ids))
	for i, s := range g.sitters {
		teams[s.Team] = append(teams[s.Team], before[i])
	}
	after := slices.Concat(rating.Learn(q, g.ids, teams, result)...)
	for i, s := range g.sitters {
		if !s.JoinedAt.IsZero() && after[i].MMR < before[i].MMR {
			after[i].MMR, after[i].Uncertainty = before[i].MMR, before[i].Uncertainty
		}
	}
	return after
}
