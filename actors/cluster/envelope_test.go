package cluster

import (
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/domain"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

func TestARequestFromALaterReleaseIsUnavailable(t *testing.T) {
	system := actor.NewActorSystem()
	defer system.Shutdown()
	metered := &term{node: &node{meter: meter.New(time.Now).Cluster("127.0.0.1:1")}}
	owner := system.Root.Spawn(actor.PropsFromProducer(func() actor.Actor { return &grain{term: metered} }))
	for _, text := range []string{
		`{"message":"later","body":{},"nonce":7}`, `{"nonce":7,"message":"wake","body":{"later":1}}`, `{"nonce":7,"drain":true}`,
	} {
		var a answer
		err := open(system.Root.RequestFuture(owner, wrapperspb.Bytes([]byte(text)), time.Minute), 7, &a)
		if err != nil || a.Err == nil || a.Err.Code != domain.ErrUnavailable {
			t.Errorf("%s: got %+v and %v", text, a, err)
		}
	}
}

func TestAnAnswerFromALaterReleaseIsRead(t *testing.T) {
	if a, err := unseal[answer](wrapperspb.Bytes([]byte(`{"more":1,"elsewhere":true}`))); err != nil || !a.Elsewhere {
		t.Errorf("got %+v and %v", a, err)
	}
}
