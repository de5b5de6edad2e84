package rater

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// Finish gives a ready match its result.
type Finish struct {
	call.Returns[[]domain.RatingChange]
	Match  string        `json:"match"`
	Result domain.Result `json:"result"`
}

func init() { call.Register[*Finish]("finish") }

func (req *Finish) serve(ctx context.Context, r *rater, batch *store.Batch) (call.Reply, error) {
	found, err := r.Store.Matches(ctx, req.Match)
	if err != nil {
		return nil, err
	} else if found[0] == nil {
		return nil, domain.ErrNotFound.Errorf("there is no match %q", req.Match)
	}
	m, result := *found[0], req.Result
	if err := result.Check(m.PlayerIDs()); err != nil {
		return nil, err
	}
	result.Leavers = slices.Compact(slices.Sorted(slices.Values(result.Leavers)))
	switch {
	case m.State == domain.MatchFinished && reflect.DeepEqual(*m.Result, result):
		return m.Changes, nil
	case m.State == domain.MatchFinished:
		return nil, domain.ErrResultConflict.Errorf("match %q has another result already", m.ID)
	case m.State != domain.MatchReady:
		return nil, domain.ErrWrongState.Errorf("match %q is %s; only a ready match takes a result", m.ID, m.State)
	}
	m.State, m.EndedAt, m.Result = domain.MatchFinished, batch.At, &result
	if m.Pool != "" {
		if err := r.rate(ctx, batch, &m); err != nil {
			return nil, err
		}
	}
	batch.Changes = []store.Change{{Match: &m}}
	return m.Changes, r.Store.Commit(ctx, batch)
}

// rate moves the stored ratings of a finished match's players. One who was
// erased since it formed stands in with their seat's MMR, and is not rated.
func (r *rater) rate(ctx context.Context, batch *store.Batch, m *store.Match) error {
	teams := m.PlayerIDs()
	ids := slices.Concat(teams...)
	players, records, err := r.read(ctx, ids)
	if err != nil {
		return err
	}
	before, size := make([]domain.Rating, len(ids)), len(teams[0])
	erased := func(i int) bool {
		// In virtual time a record can begin at the very moment of a match that its player waited for.
		waited := m.Teams[i/size].Players[i%size].WaitS > 0
		return players[i] == nil || players[i].Since.After(m.MatchedAt) || waited && players[i].Since.Equal(m.MatchedAt)
	}
	for i := range ids {
		var known bool
		if before[i], known = store.RatingOf(players[i], records[i], m.Pool); !known || erased(i) {
			before[i] = domain.Rating{MMR: m.Teams[i/size].Players[i%size].MMR}
		}
	}
	q := r.modelFor(m)
	after := slices.Concat(rating.Learn(q, teams, slices.Collect(slices.Chunk(before, size)), *m.Result)...)
	for i, id := range ids {
		if !erased(i) && after[i] != before[i] {
			change := domain.RatingChange{Player: id, Pool: q.RatingPool, MatchID: m.ID, At: batch.At, Before: before[i].MMR, After: after[i].MMR}
			m.Changes = append(m.Changes, change)
			batch.Ratings = append(batch.Ratings, with(records[i], after[i], change))
		}
	}
	return nil
}

// modelFor returns the rules that rate a match: its queue's, or those of another
// queue in its pool, or else the defaults of the model that it formed under.
func (r *rater) modelFor(m *store.Match) *domain.Queue {
	rules := r.Rules()
	for _, name := range append([]string{m.Queue}, rules.Names()...) {
		if q := rules.Queues[name]; q != nil && strings.EqualFold(q.RatingPool, m.Pool) && q.Rating != domain.RatingNone {
			return q
		}
	}
	q := domain.DefaultQueue()
	q.Rating, q.RatingPool = m.Model, m.Pool
	return q
}
