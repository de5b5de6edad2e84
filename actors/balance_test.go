package actors_test

import (
	"context"
	"sync"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A gatedStore holds each read of ratings until it is opened.
type gatedStore struct {
	store.Store
	arrived, open chan struct{}
}

func (s gatedStore) Ratings(ctx context.Context, players ...string) ([]*store.Ratings, error) {
	s.arrived <- struct{}{}
	<-s.open
	return s.Store.Ratings(ctx, players...)
}

func TestOnlySoManyLobbiesAreBalancedAtOnce(t *testing.T) {
	gate := gatedStore{store.NewMemory(true), make(chan struct{}, actors.MaxBalancing+1), make(chan struct{})}
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1"), Store: store.Wrap(gate)})
	lobby := domain.Lobby{Parties: []domain.LobbyParty{
		{Players: []domain.Player{{ID: "a"}}}, {Players: []domain.Player{{ID: "b"}}},
	}}
	var balancing sync.WaitGroup
	for range actors.MaxBalancing {
		balancing.Go(func() { must(w.Balance(t.Context(), "ranked", lobby)) })
		<-gate.arrived
	}
	w.wantRefusal(refusal(w.Balance(t.Context(), "ranked", lobby)), domain.ErrOverloaded)
	close(gate.open)
	balancing.Wait()
	w.want(len(must(w.Balance(t.Context(), "ranked", lobby))), 1)
}
