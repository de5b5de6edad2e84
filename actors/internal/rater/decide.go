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
	// need names the records that serve reads.
	need(*needs)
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
func Decide(
	ctx context.Context, from store.Store, rules domain.Rules, now time.Time, group []call.Message,
) (*store.Batch, []Answer, error) {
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

// restsOn reports whether the decision rests on any record that a batch changes. The batch changes no pool.
func (d *decision) restsOn(b *store.Batch) bool {
	return len(d.unsorted) > 0 ||
		slices.ContainsFunc(b.Changes, func(c store.Change) bool { return d.matches[c.ID()] != nil }) ||
		slices.ContainsFunc(b.Players, func(p *store.Player) bool { return d.accounts[p.ID] != nil }) ||
		slices.ContainsFunc(b.Ratings, func(r store.Rating) bool { return d.accounts[r.Player] != nil }) ||
		slices.ContainsFunc(b.Erasures, func(e store.Erasure) bool { return d.accounts[e.Player] != nil })
}

func decide(
	ctx context.Context, from store.Store, rules domain.Rules, now time.Time, group []call.Message,
) (*decision, error) {
	group, n := cut(group)
	l := &ledger{rules: rules, batch: store.Batch{At: now}}
	if err := l.read(ctx, from, n); err != nil {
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

// cut returns the first messages of a group that can share a batch, and what they need.
func cut(group []call.Message) ([]call.Message, needs) {
	var n needs
	erasing := false
	for i, m := range group {
		_, erases := m.(eraser)
		_, sorts := m.(*Sort)
		full := len(n.matches) >= groupMatches || len(n.players)+len(n.rated) >= groupPlayers
		alone := n.sorting != "" || sorts && i > 0
		followsErasure := erasing && !erases
		if full || alone || followsErasure {
			return group[:i], n
		}
		if m, ours := m.(message); ours {
			m.need(&n)
			erasing = erases
		}
	}
	return group, n
}
