package simulator

import (
	"context"
	"errors"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
)

// A node is one life of one process.
type node struct {
	*world
	name  string
	dead  bool
	skew  time.Duration
	rules edition

	regions map[store.Key]*owner
	roster  mailbox[*submission]
	rating  mailbox[letter]
	// ratingFence is nil until it has claimed the ratings.
	ratingFence *store.Fence
}

// A letter is a message, and who is to hear its answer.
type letter struct {
	call.Message
	answer func(call.Reply, error)
}

func unheard(m call.Message) letter { return letter{m, func(call.Reply, error) {}} }

func (w *world) boot(name string) *node {
	return &node{world: w, name: name, rules: w.rules, regions: map[store.Key]*owner{}}
}

func (n *node) clock() time.Time { return n.now.Add(n.skew) }

func (n *node) disk() disk { return disk{n.store, n} }

// deliver takes a letter to this node's owner of a key, which starts if need be.
func (n *node) deliver(key store.Key, l letter) {
	if key == store.RatingActor {
		n.rating.post(&n.scheduler, l, n.rate)
		return
	}
	if o := n.regions[key]; o == nil || o.lost != nil {
		n.regions[key] = &owner{node: n, key: key}
	}
	n.regions[key].post(l)
}

// tick goes to every owner that may have something to do, those that have been replaced too.
func (w *world) tick() {
	for _, o := range w.runningOwners() {
		if o.due <= o.clock().UnixNano() || o.edition != o.rules.version {
			o.post(unheard(&region.Tick{}))
		}
	}
}

func (w *world) runningOwners() (owners []*owner) {
	for _, key := range w.keys() {
		for _, n := range w.nodes {
			if o := n.regions[key]; o != nil && o.lost == nil {
				owners = append(owners, o)
			}
		}
	}
	return owners
}

// wake starts the owners that are missing, as a cluster does.
func (w *world) wake() {
	for _, key := range w.keys() {
		n := w.nodes[w.owners[key]]
		if o := n.regions[key]; o == nil || o.lost != nil {
			n.deliver(key, unheard(&call.Wake{}))
		}
	}
}

type submission struct {
	change  *roster.Change
	from    *task
	outcome roster.Outcome
}

// commit has the node's roster store a change, with those of its other regions.
func (n *node) commit(change *roster.Change) roster.Outcome {
	s := &submission{change: change, from: n.running}
	n.roster.post(&n.scheduler, s, func(group []*submission) {
		changes := make([]*roster.Change, len(group))
		for i, s := range group {
			changes[i] = s.change
		}
		for i, outcome := range roster.Commit(context.Background(), n.disk(), changes) {
			group[i].outcome = outcome
			n.resume(group[i].from, 0)
		}
	})
	n.park()
	return s.outcome
}

// rate is the rating actor's shell.
func (n *node) rate(letters []letter) {
	for len(letters) > 0 {
		answers, err := n.decide(letters)
		if errors.Is(err, store.ErrConflict) {
			continue
		} else if err != nil {
			n.ratingFence = nil
			answers = make([]rater.Answer, len(letters))
		}
		for i, a := range answers {
			letters[i].answer(a.Reply, errors.Join(err, a.Err))
		}
		letters = letters[len(answers):]
	}
}

func (n *node) decide(letters []letter) ([]rater.Answer, error) {
	ctx := context.Background()
	if n.ratingFence == nil {
		fence, err := n.disk().Claim(ctx, store.RatingActor, n.name)
		if err != nil {
			return nil, err
		}
		n.ratingFence = &fence
	}
	messages := make([]call.Message, len(letters))
	for i, l := range letters {
		messages[i] = l.Message
	}
	batch, answers, err := rater.Decide(ctx, n.disk(), n.rules.Rules, n.clock(), messages)
	if err != nil || batch.Empty() {
		return answers, err
	}
	batch.Fences = []store.Fence{*n.ratingFence}
	return answers, n.disk().Commit(ctx, batch)
}
