package actors_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// alone is the member of a cluster of one. Calls on it come as another node's would.
type alone struct{ call.Host }

func (alone) Ready() error        { return nil }
func (alone) Owns(store.Key) bool { return true }
func (alone) Leave()              {}

func TestAnOwnerBoundsItsBacklogAndDropsWhatNobodyAwaits(t *testing.T) {
	var node alone
	busy, free := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() {
		close(busy)
		<-free
	})
	options := actors.Options{Cluster: call.NewCluster("here", func(_ context.Context, n call.Node) (call.Member, error) {
		node.Host = n.Host
		return node, nil
	})}
	engine := must(actors.Start(t.Context(), options.Probed(func(string) { hold() })))
	defer engine.Close()

	const limit = 4096
	callers, giveUp := context.WithCancel(t.Context())
	replies := make(chan error)
	ask := func(m call.Message) {
		_, err := node.Call(callers, store.RatingActor, m)
		replies <- err
	}
	go ask(&call.Wake{})
	<-busy
	for range limit {
		go ask(&rater.SetRatings{Pool: "ranked", Ratings: []domain.PlayerRating{{ID: "late"}}})
	}
	if first := <-replies; !errors.Is(first, domain.ErrOverloaded) {
		t.Errorf("one request too many got %v", first)
	}
	giveUp()
	for range limit {
		<-replies
	}
	close(free)
	must(0, engine.SetRating(t.Context(), "next", "ranked", domain.Rating{}))
	if p, err := engine.Player(t.Context(), "late"); !errors.Is(err, domain.ErrNotFound) {
		t.Errorf("got %+v and %v", p, err)
	}
}
