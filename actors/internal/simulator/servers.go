package simulator

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// serverMoves are what a game server may do while its match runs, each as often as it is listed.
var serverMoves = []func(*world, *match){
	(*world).offer, (*world).offer, (*world).offer, (*world).offer, (*world).endOffer, (*world).abort, (*world).report,
}

// play plans a ready match's life.
func (w *world) play(m *match) {
	lasts := w.upTo(30 * time.Second)
	for range w.rand.IntN(4) {
		w.after(w.upTo(lasts+1), func() {
			if !w.calm {
				pick(w, serverMoves)(w, m)
			}
		})
	}
	w.after(lasts, func() { w.report(m) })
	for w.chance(0.3) {
		w.after(lasts+w.upTo(20*time.Second), func() { w.finish(m, true) })
	}
}

// some picks about so many of those who are in a match.
func (w *world) some(m *match, about float64) (players []string) {
	for _, s := range m.seats {
		if w.chance(about / float64(len(m.seats))) {
			players = append(players, s.player)
		}
	}
	return players
}

func (w *world) offer(m *match) {
	left := w.some(m, 1)
	m.reportedGone = append(m.reportedGone, left...)
	backfill := &region.Backfill{Match: m.id, Left: left, For: time.Second + w.upTo(20*time.Second)}
	ask(w, m.key, backfill, func(_ *domain.Match, err error) {
		for _, id := range left {
			kept.require(err != nil || slices.Contains(m.left, id), "%s left %s, which is not stored", id, m.id)
		}
	}, nil)
}

func (w *world) endOffer(m *match) {
	ends := m.offersEnded
	if !m.offering {
		ends--
	}
	ask(w, m.key, &region.Backfill{Match: m.id}, func(_ *domain.Match, err error) {
		kept.require(err != nil || m.offersEnded > ends, "the offer of %s was ended, which is not stored", m.id)
	}, nil)
}

func (w *world) abort(m *match) {
	m.abortAsked = true
	abort := &region.Abort{Match: m.id, AtFault: w.some(m, 1), Requeue: w.chance(0.8)}
	ask(w, m.key, abort, func(_ *domain.Match, err error) {
		kept.require(err != nil || m.state == domain.MatchAborted, "%s was aborted, and is %s", m.id, m.state)
	}, nil)
}

func (w *world) report(m *match) { w.finish(m, false) }

func (w *world) finish(m *match, replace bool) {
	result := domain.Result{Leavers: w.some(m, 0.2)}
	switch n := w.rand.IntN(10); {
	case n == 0:
		result.Outcome = domain.OutcomeVoid
	case n == 1:
		result.Outcome = domain.OutcomeDraw
	case n < 6:
		result.Winner = new(w.rand.IntN(len(m.teams)))
	default:
		for range m.teams {
			result.Ranks = append(result.Ranks, 1+w.rand.IntN(len(m.teams)))
		}
	}
	if replace {
		m.corrections = append(m.corrections, verdictOf(result))
	}
	finish := &rater.Finish{Match: m.id, Result: result, Replace: replace}
	ask(w, store.RatingActor, finish, func(_ []domain.RatingChange, err error) {
		kept.require(err != nil || slices.Contains(m.verdicts, verdictOf(result)),
			"%s took a result, which is not stored", m.id)
	}, nil)
}

// voidOverdue finishes the matches whose results were lost, as the engine's sweep does.
func (w *world) voidOverdue() {
	void := new(rater.Void)
	for _, m := range w.model.open {
		void.Matches = append(void.Matches, m.id)
	}
	ask(w, store.RatingActor, void, func(call.Done, error) {}, nil)
}
