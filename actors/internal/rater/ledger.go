package rater

import (
	"context"
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// needs names the records that a group reads.
type needs struct {
	// Each of matches comes with its pools and its players' ratings, and with their own records if any may have left.
	matches []string
	leavers bool
	// Each of players comes with their ratings. Of rated, only those are read.
	players, rated []string
	pools          []string
	// sorting is the pool whose next unsorted ratings are wanted.
	sorting string
}

// A ledger is the records that a group touches, as they stand after its messages so far, and the batch that says so.
type ledger struct {
	rules    domain.Rules
	matches  map[string]*store.Match
	erased   map[string][]string // by match
	accounts map[string]*account
	pools    map[string]*pool // by key
	unsorted []store.Rating
	batch    store.Batch
}

// An account is all of one player. Either record may be nil.
type account struct {
	id      string
	player  *store.Player
	ratings *store.Ratings
	revised bool
}

func (l *ledger) read(ctx context.Context, from store.Store, n needs) error {
	if err := l.readMatches(ctx, from, &n); err != nil {
		return err
	}
	if err := l.readAccounts(ctx, from, n); err != nil {
		return err
	}
	if err := l.readPools(ctx, from, n.pools); err != nil {
		return err
	}
	if n.sorting == "" {
		return nil
	}
	return l.readUnsorted(ctx, from, l.pool(n.sorting))
}

// readMatches adds what comes with them to the needs.
func (l *ledger) readMatches(ctx context.Context, from store.Store, n *needs) error {
	found, err := from.Matches(ctx, n.matches...)
	if err != nil {
		return err
	}
	l.matches = make(map[string]*store.Match, len(found))
	for _, m := range found {
		if m == nil {
			continue
		}
		l.matches[m.ID] = m
		if m.Pool != "" {
			n.pools = append(n.pools, m.Pool)
		}
		leavers := n.leavers || slices.ContainsFunc(m.Teams, func(t domain.Team) bool { return len(t.Left) > 0 })
		for _, s := range m.Everyone() {
			n.rated = append(n.rated, s.ID)
			if leavers {
				n.players = append(n.players, s.ID)
			}
			if m.ByRole {
				n.pools = append(n.pools, store.RolePool(m.Pool, s.Role))
			}
		}
	}
	l.erased, err = from.Erased(ctx, n.matches...)
	return err
}

func (l *ledger) readAccounts(ctx context.Context, from store.Store, n needs) error {
	everyone := distinct(slices.Concat(n.players, n.rated))
	ratings, err := from.Ratings(ctx, everyone...)
	if err != nil {
		return err
	}
	l.accounts = make(map[string]*account, len(everyone))
	for i, id := range everyone {
		l.accounts[id] = &account{id: id, ratings: ratings[i]}
	}
	players, err := from.Players(ctx, distinct(n.players)...)
	for _, p := range players {
		if p != nil {
			l.accounts[p.ID].player = p
		}
	}
	return err
}

func (l *ledger) readPools(ctx context.Context, from store.Store, names []string) error {
	records, err := store.ReadPools(ctx, from, distinct(names)...)
	l.pools = make(map[string]*pool, len(records))
	for _, record := range records {
		l.pools[record.Key] = &pool{Pool: record}
	}
	return err
}

// distinct takes its argument's memory.
func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// revise returns a player's record for changing.
func (l *ledger) revise(a *account) *store.Player {
	if !a.revised {
		a.player = store.Revise(a.player, a.id, l.batch.At)
		a.revised = true
		l.batch.Players = append(l.batch.Players, a.player)
	}
	return a.player
}

// rate stores a rating in its place on the pool's ladder, with its line of history.
// It must be a changed copy of [account.ratingIn]'s, whose Tier is the one held before.
func (l *ledger) rate(a *account, next store.Rating, cause domain.RatingChange) {
	p := l.pool(next.Pool)
	if p.Revision == 0 { // or its ratings would be taken for an earlier release's
		l.revisePool(p)
	}
	if next.Origin == 0 {
		next.Origin = l.nextOrigin(0)
	}
	next.Tier = p.Ladder.Tier(next.Rating)
	next.Score = p.Ladder.Score(next.Rating)
	next.Revision++
	next.Cause = &cause
	a.ratings = a.ratings.With(next)
	l.batch.Ratings = append(l.batch.Ratings, next)
}

// nextOrigin follows the clock, since a count would start again after a delete.
func (l *ledger) nextOrigin(after int64) int64 {
	return max(after+1, store.FirstOrigin+1, l.batch.At.UnixMilli())
}

// ratingIn returns a copy of the player's rating in a pool, with the tier that it has now. With none it is blank.
func (a *account) ratingIn(p *pool, spelled string) store.Rating {
	r := store.Rating{Player: a.id}
	if stored := a.ratings.In(spelled); stored != nil {
		r = *stored
		r.Tier = p.Ladder.Tier(r.Rating)
	}
	r.Pool = spelled
	return r
}
