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
	return copyMatch(&stored.Match), nil
}

// ReportResult finishes a ready match, and returns how it moved its players'
// ratings. The same result again changes nothing, and returns the same.
func (e *Engine) ReportResult(ctx context.Context, match string, result domain.Result) (changes []domain.RatingChange, err error) {
	defer e.settle(ctx, &err)
	if domain.CheckID("id", match) != nil {
		return nil, errNoSuch("match", match)
	}
	changes, err = write(ctx, e, store.RatingActor, &rater.Finish{Match: match, Result: copyResult(result)})
	return slices.Clone(changes), err
}
