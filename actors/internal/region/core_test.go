package region_test

import (
	"strings"
	"testing"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
)

func TestRound(t *testing.T) {
	messages := map[string]call.Message{
		"create": &region.Create{}, "tick": &region.Tick{}, "cancel": &region.Cancel{}, "abort": &region.Abort{},
	}
	for _, want := range []string{
		"create cancel create cancel",
		"create tick create",
		"create tick | tick create",
		"tick create | cancel",
		"cancel create | tick",
		"create | abort | abort | create",
		"tick | abort",
	} {
		var inputs []region.Input
		names := strings.Fields(strings.ReplaceAll(want, "|", ""))
		for _, name := range names {
			inputs = append(inputs, region.Input{Message: messages[name]})
		}
		var rounds []string
		for len(inputs) > 0 {
			n := region.Round(inputs)
			rounds = append(rounds, strings.Join(names[:n], " "))
			inputs, names = inputs[n:], names[n:]
		}
		if got := strings.Join(rounds, " | "); got != want {
			t.Errorf("got rounds %q, want %q", got, want)
		}
	}
}
