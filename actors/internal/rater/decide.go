package rater

import (
	"context"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A group takes no more messages once it names this many records, so that no commit holds the store for long.
const (
	groupMatches = 64
	groupPlayers = 8000
)

// A message is one that the rating actor serves.
type message interface {
	// needs names the records that serve reads. Those of a match's players come with it.
	needs() (matches, players []string)
	// serve changes nothing if it refuses.
	serve(*ledger) (call.Reply, error)
}

// An eraser is a message that deletes ratings. A batch does that last, so only another eraser may follow it in one.
type eraser interface{ erases() }

// An Answer holds once its batch is committed.
type Answer struct {
	Reply call.Reply
	Err   error
}

// Decide serves the first messages of a group, at least one, each as if those before it were stored. It only
// reads the store, and depends on nothing but its arguments. The batch still needs the rating actor's fence.
func Decide(ctx context.Context, from store.Store, rules domain.Rules, now time.Time, group []call.Message) (*store.Batch, []Answer, error) {
	d, err := decide(ctx, from, rules, now, group)
	if err != nil {
		return nil, nil, err
	}
	return &d.batch, d.answers, nil
}

// A decision is what came of the messages that were served.
type decision struct {
	*ledger
	answers []Answer
}

// restsOn reports whether the decision rests on any record that a batch changes.
func (d *decision) restsOn(b *store.Batch) bool {
	return slices.ContainsFunc(b.Changes, func(c store.Change) bool { return d.matches[c.ID()] != nil }) ||
		slices.ContainsFunc(b.Players, func(p *store.Player) bool { return d.accounts[p.ID] != nil }) ||
		slices.ContainsFunc(b.Ratings, func(r store.Rating) bool { return d.accounts[r.Player] != nil }) ||
		slices.ContainsFunc(b.Erasures, func(e store.Erasure) bool { return d.accounts[e.Player] != nil })
}

func decide(ctx context.Context, from store.Store, rules domain.Rules, now time.Time, group []call.Message) (*decision, error) {
	var matches, players []string
	erasing := false
	for i, m := range group {
		_, erases := m.(eraser)
		if len(matches) >= groupMatches || len(players) >= groupPlayers || erasing && !erases {
			group = group[:i]
			break
		}
		if m, ours := m.(message); ours {
			more, others := m.needs()
			matches, players, erasing = append(matches, more...), append(players, others...), erases
		}
	}
	l := &ledger{rules: rules, batch: store.Batch{At: now}}
	if err := l.read(ctx, from, matches, players); err != nil {
		return nil, err
	}
	answers := make([]Answer, len(group))
	for i, m := range group {
		if m, ours := m.(message); ours {
			answers[i].Reply, answers[i].Err = m.serve(l)
		} else {
			answers[i].Reply = call.Done{} // to a call.Wake
		}
	}
	return &decision{l, answers}, nil
}

// A ledger is the records that a group touches, as they stand after its messages so far, and the batch that says so.
type ledger struct {
	rules    domain.Rules
	matches  map[string]*store.Match
	erased   map[string][]string // by match
	accounts map[string]*account
	batch    store.Batch
}

// An account is all of one player. Either record may be nil.
type account struct {
	id      string
	player  *store.Player
	ratings *store.Ratings
	revised bool
}

func (l *ledger) read(ctx context.Context, from store.Store, matches, players []string) error {
	found, err := from.Matches(ctx, matches...)
	if err != nil {
		return err
	}
	if l.erased, err = from.Erased(ctx, matches...); err != nil {
		return err
	}
	l.matches = make(map[string]*store.Match, len(found))
	for _, m := range found {
		if m != nil {
			l.matches[m.ID] = m
			for _, s := range m.Everyone() {
				players = append(players, s.ID)
			}
		}
	}
	slices.Sort(players)
	players = slices.Compact(players)
	records, err := from.Players(ctx, players...)
	if err != nil {
		return err
	}
	ratings, err := from.Ratings(ctx, players...)
	if err != nil {
		return err
	}
	l.accounts = make(map[string]*account, len(players))
	for i, id := range players {
		l.accounts[id] = &account{id: id, player: records[i], ratings: ratings[i]}
	}
	return nil
}

// revise returns a player's record for changing.
func (l *ledger) revise(a *account) *store.Player {
	if !a.revised {
		a.player, a.revised = store.Revise(a.player, a.id, l.batch.At), true
		l.batch.Players = append(l.batch.Players, a.player)
	}
	return a.player
}

// rate stores a player's rating in a pool, with its line of history. The queue is one that rates there, or nil.
func (l *ledger) rate(a *account, q *domain.Queue, to domain.Rating, cause domain.RatingChange) {
	next := store.Rating{Player: a.id, Pool: cause.Pool, Rating: to, Score: score(q, to), Revision: 1, Cause: &cause}
	if was := a.ratings.In(cause.Pool); was != nil {
		if next.Revision += was.Revision; was.Rating == to && cause.MatchID == "" {
			if next.Cause = nil; was.Score == next.Score {
				return
			}
		}
	}
	a.ratings, l.batch.Ratings = a.ratings.With(next), append(l.batch.Ratings, next)
}
