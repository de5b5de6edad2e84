package gateway

import (
	"cmp"
	"slices"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// The store lists matches by id. That is the order of time, but for given matches, whose ids are their callers' own.

const (
	// recentMatches is how many of a region's or a player's the page shows.
	recentMatches = 8
	// mostSorted is how many of a player's matches are read to find those.
	mostSorted = 100
)

// regionMatches adds those that are forming or were aborted to the latest that a region has seen played.
func (r *request) regionMatches(queue string, region *domain.RegionView) ([]domain.Match, error) {
	lastByID := actors.Filter{Queue: queue, Region: region.Name, NewestFirst: true, Limit: recentMatches}
	matches, _, err := r.engine.Matches(r.Context(), lastByID)
	if err != nil {
		return nil, err
	}
	var aborted []domain.Match
	if slices.ContainsFunc(matches, func(m domain.Match) bool { return m.Given }) { // which may have crowded them out
		lastByID.State = string(domain.MatchAborted)
		aborted, _, err = r.engine.Matches(r.Context(), lastByID)
	}
	return r.newest(slices.Concat(matches, aborted, region.Matches)), err
}

func (r *request) playerMatches(id string) ([]domain.Match, error) {
	if domain.CheckID("id", id) != nil {
		return []domain.Match{}, nil //nolint:nilerr // nobody has played under such an id
	}
	filter := actors.Filter{Player: id, NewestFirst: true, Limit: recentMatches}
	matches, next, err := r.engine.Matches(r.Context(), filter)
	if err != nil || next == "" {
		return r.newest(matches), err
	}
	filter.Since = slices.MaxFunc(matches, newerFirst).MatchedAt
	filter.Limit = mostSorted
	matches, _, err = r.engine.Matches(r.Context(), filter)
	return r.newest(matches), err
}

// newest returns the caller's view of the most recent of some matches, each once.
func (r *request) newest(matches []domain.Match) []domain.Match {
	slices.SortStableFunc(matches, newerFirst)
	matches = slices.CompactFunc(matches, func(a, b domain.Match) bool { return a.ID == b.ID })
	return each(matches[:min(len(matches), recentMatches)], r.viewMatch)
}

func newerFirst(a, b domain.Match) int {
	return cmp.Or(b.MatchedAt.Compare(a.MatchedAt), cmp.Compare(b.ID, a.ID))
}
