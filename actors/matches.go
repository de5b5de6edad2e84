package actors

import (
	"context"
	"slices"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Match returns a match.
func (e *Engine) Match(ctx context.Context, id string) (m domain.Match, err error) {
	defer e.settle(ctx, &err)
	stored, err := find(ctx, e.store.Matches, "match", id)
	if err != nil {
		return m, err
	}
	return stored.Clone(), nil
}

// ReportResult gives a match its first result, even one that has timed out, and returns how it
// moved its players' ratings. The same result again changes nothing, and returns the same.
func (e *Engine) ReportResult(
	ctx context.Context, match string, result domain.Result,
) (changes []domain.RatingChange, err error) {
	defer e.settle(ctx, &err)
	return e.finish(ctx, &rater.Finish{Match: match, Result: result})
}

// ReplaceResult gives a finished match another result, which may be void, and returns how that one moves its
// players' ratings. The old one's changes are taken back, and later games are not replayed. It may be repeated.
func (e *Engine) ReplaceResult(
	ctx context.Context, match string, result domain.Result,
) (changes []domain.RatingChange, err error) {
	defer e.settle(ctx, &err)
	return e.finish(ctx, &rater.Finish{Match: match, Result: result, Replace: true})
}

func (e *Engine) finish(ctx context.Context, m *rater.Finish) ([]domain.RatingChange, error) {
	if domain.CheckID("id", m.Match) != nil {
		return nil, errNoSuch("match", m.Match)
	}
	m.Result = m.Result.Clone()
	changes, err := write(ctx, e, store.RatingActor, m)
	if err != nil {
		return nil, err
	}
	return slices.Clone(changes), e.enforceOnLeavers(ctx, m.Match)
}
