package rater

import (
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func init() {
	call.Register[*Finish]("finish")
	call.Register[*Void]("void")
}

// Finish gives its result to a match that is ready or has timed out, or with Replace a finished one another.
type Finish struct {
	call.Returns[[]domain.RatingChange]
	Match   string        `json:"match"`
	Result  domain.Result `json:"result"`
	Replace bool          `json:"replace,omitempty"`
}

func (f *Finish) need(n *needs) {
	n.matches = append(n.matches, f.Match)
	n.leavers = n.leavers || len(f.Result.Leavers) > 0
}

func (f *Finish) serve(l *ledger) (call.Reply, error) {
	m := l.matches[f.Match]
	if m == nil {
		return nil, domain.ErrNotFound.Errorf("there is no match %q", f.Match)
	}
	g := l.gameOf(m)
	if err := f.Result.Check(g.ids); err != nil {
		return nil, err
	}
	result := g.withLeavers(f.Result)
	switch finished := m.State == domain.MatchFinished; {
	case m.TimedOut: // this is its first result
	case finished && m.Result.Equal(result):
		return m.Changes, nil
	case finished && !f.Replace:
		return nil, domain.ErrResultConflict.Errorf(
			"match %q has another result already; to correct that, replace it by PUT, or in Go by ReplaceResult", m.ID)
	case !finished && f.Replace:
		return nil, domain.ErrWrongState.Errorf("match %q is %s, and has no result to replace", m.ID, m.State)
	case !finished && m.State != domain.MatchReady:
		return nil, domain.ErrWrongState.Errorf("match %q is %s; only a ready match takes a result", m.ID, m.State)
	}
	return g.finish(result).Changes, nil
}

// Void finishes those of some matches that still wait for a result.
type Void struct {
	call.Returns[call.Done]
	Matches []string `json:"matches"`
}

func (v *Void) need(n *needs) { n.matches = append(n.matches, v.Matches...) }

func (v *Void) serve(l *ledger) (call.Reply, error) {
	for _, id := range v.Matches {
		if m := l.matches[id]; m != nil && m.State == domain.MatchReady {
			g := l.gameOf(m)
			g.finish(g.withLeavers(domain.Result{Outcome: domain.OutcomeVoid})).TimedOut = true
		}
	}
	return call.Done{}, nil
}

// A game is a match with all who played in it, those who left too.
type game struct {
	*ledger
	match        *store.Match
	participants []store.Participant
	ids          [][]string // by team
}

func (l *ledger) gameOf(m *store.Match) game {
	g := game{ledger: l, match: m, participants: m.Everyone(), ids: make([][]string, len(m.Teams))}
	for _, s := range g.participants {
		g.ids[s.Team] = append(g.ids[s.Team], s.ID)
	}
	return g
}

// wasErased reports whether any records under a participant's id are now those of a later self.
func (g game) wasErased(player string) bool { return slices.Contains(g.erased[g.match.ID], player) }

// withLeavers returns a result as it is stored.
func (g game) withLeavers(r domain.Result) domain.Result {
	leavers := slices.Clone(r.Leavers)
	for _, team := range g.match.Teams {
		for i := range team.Left {
			leavers = append(leavers, team.Left[i].ID)
		}
	}
	r.Leavers = slices.Compact(slices.Sorted(slices.Values(leavers)))
	return r
}

// finish stages the match with a result, and all that follows from it.
func (g game) finish(result domain.Result) *store.Match {
	was, next := g.match, *g.match
	next.TimedOut = false
	next.Result = &result
	if was.Result == nil {
		next.Finish(g.batch.At)
	}
	if was.Pool != "" {
		next.Changes, next.Verdict = g.rateAll(result)
	}
	g.penalise(result.Leavers)
	change := next.After(was)
	change.Updated = was.Result != nil
	g.matches[next.ID] = &next
	g.batch.Changes = append(g.batch.Changes, change)
	return &next
}

// penalise gives a cooldown to the leavers that no earlier result named, if the queue says so.
func (g game) penalise(leavers []string) {
	_, q, err := g.rules.Queue(g.match.Queue)
	if err != nil || !q.Cooldown.Leavers {
		return
	}
	for _, s := range g.participants {
		named := g.match.Result != nil && slices.Contains(g.match.Result.Leavers, s.ID)
		if slices.Contains(leavers, s.ID) && !named && !g.wasErased(s.ID) {
			offence := roster.Offence{Player: s.ID, Queue: g.match.Queue, Match: g.match.ID, Reason: domain.ReasonLeft}
			roster.Penalise(g.revise(g.accounts[s.ID]), offence, q, g.batch.At)
		}
	}
}
