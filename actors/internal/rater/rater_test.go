package rater

import (
	"context"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A slowStore lets a look ahead read before the commit that it overlaps.
type slowStore struct{ store.Store }

func (s slowStore) Commit(ctx context.Context, b *store.Batch) error {
	time.Sleep(5 * time.Millisecond)
	return s.Store.Commit(ctx, b)
}

// TestLookingAheadChangesNoAnswer has each group end in a result, and the next start by replacing it.
func TestLookingAheadChangesNoAnswer(t *testing.T) {
	d, messages := newDesk(t, "team_size: 1"), []call.Message{&call.Wake{}}
	for i := range 5 * groupMatches {
		id := fmt.Sprint("m", i)
		d.ready(id, id+"a", id+"b")
		if messages = append(messages, win(id, 0)); i > 0 {
			messages = append(messages, instead(win(id, 1)))
		}
	}
	open := make(chan struct{})
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }))
	box := Start(system.Root, "test", Config{
		Life: t.Context(), Store: slowStore{d.store}, Guard: &guard.Guard{Probe: func(string) { <-open }},
		Now: func() time.Time { return dawn.Add(time.Hour) }, Rules: func() domain.Rules { return d.rules },
	})
	defer box.Stop()
	var letters []*call.Letter
	for _, m := range messages {
		letters = append(letters, box.Post(t.Context(), m))
	}
	close(open)
	for i, l := range letters {
		if _, err := l.Await(); err != nil {
			t.Errorf("message %d: %v", i, err)
		}
	}
	d.want("q", "m0a+ m0b- m32a- m32b+ m319a- m319b+")
}
