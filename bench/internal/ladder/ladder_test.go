package ladder

import (
	"reflect"
	"testing"

	"github.com/muster/muster/domain"
)

func TestASeedPlaysTheSameLadderAgainAndSmurfsRise(t *testing.T) {
	rules, err := domain.ParseRules([]byte("queues: {q: {team_size: 2, max_party: 2, rating: adaptive}}"))
	if err != nil {
		t.Fatal(err)
	}
	setup := Setup{Queue: rules.Queues["q"], Players: 60, Games: 12, Smurfs: 2, SmurfsAfter: 2, AllInputs: true}
	first, err := Play(t.Context(), setup, 1)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Play(t.Context(), setup, 1); err != nil || !reflect.DeepEqual(first, again) {
		t.Errorf("%v\nfirst %v\nagain %v", err, first, again)
	}
	for _, standings := range first.Smurfs {
		if last := standings[len(standings)-1]; last <= 50 {
			t.Errorf("a smurf's standings were %v", standings)
		}
	}
}
