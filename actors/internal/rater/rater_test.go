package rater

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A slowStore lets a group be read before the commit that it overlaps.
type slowStore struct{ store.Store }

func (s slowStore) Commit(ctx context.Context, b *store.Batch) error {
	time.Sleep(5 * time.Millisecond)
	return s.Store.Commit(ctx, b)
}

// TestAGroupWaitsForOneThatItRestsOn has each group end in a result, and the next start by replacing it.
func TestAGroupWaitsForOneThatItRestsOn(t *testing.T) {
	d, messages := newDesk(t, "team_size: 1"), []call.Message{&call.Wake{}}
	for i := range 5 * groupMatches {
		id := fmt.Sprint("m", i)
		d.ready(id, id+"a", id+"b")
		if messages = append(messages, win(id, 0)); i > 0 {
			messages = append(messages, instead(win(id, 1)))
		}
	}
	d.serveAtOnce(t, slowStore{d.store}, messages)
	d.want("q", "m0a+ m0b- m32a- m32b+ m319a- m319b+")
}

// An overtakenStore holds the commit of match m0 until another has landed, and then refuses it once.
type overtakenStore struct {
	store.Store
	landed        chan struct{}
	refuse, first sync.Once
}

func (s *overtakenStore) Commit(ctx context.Context, b *store.Batch) (err error) {
	if b.Changes[0].ID() == "m0" {
		s.refuse.Do(func() { <-s.landed; err = store.ErrConflict })
	}
	if err == nil {
		err = s.Store.Commit(ctx, b)
	}
	s.first.Do(func() { close(s.landed) })
	return err
}

func TestAGroupThatOvertookAConflictIsServedOnce(t *testing.T) {
	d, messages := newDesk(t, "team_size: 1"), []call.Message(nil)
	for i := range groupMatches { // void, since a group that teaches its pool is never overtaken
		id := fmt.Sprint("m", i)
		d.ready(id, id+"a", id+"b")
		messages = append(messages, void(id))
	}
	d.serve(&Sort{Pool: "q"})
	d.ready("m64", "m64a", "m64b")
	messages = append(messages, win("m64", 0))
	d.serveAtOnce(t, &overtakenStore{Store: d.store, landed: make(chan struct{})}, append(messages, instead(win("m64", 1))))
	d.want("q", "m0a? m64a- m64b+")
	if m := must(d.store.Matches(t.Context(), "m0"))[0]; m.State != domain.MatchFinished {
		t.Errorf("m0 is %s", m.State)
	}
}

// serveAtOnce has a rating actor gather all of some messages, none of which may be refused.
func (d *desk) serveAtOnce(t *testing.T, to store.Store, messages []call.Message) {
	held, open := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() { close(held); <-open })
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }))
	box := Start(system.Root, "test", Config{
		Life: t.Context(), Store: to, Guard: &guard.Guard{Probe: func(string) { hold() }},
		Now: func() time.Time { return dawn.Add(time.Hour) }, Rules: func() domain.Rules { return d.rules },
	})
	defer box.Stop()
	box.Post(t.Context(), &call.Wake{})
	<-held // so that the rest queue up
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
}
