package harness

import (
	"bytes"
	"os"
	"testing"

	"github.com/muster/muster/domain"
)

func TestATraceReplaysTheSameHeldWholeOrAsItIsRead(t *testing.T) {
	text, err := os.ReadFile("../../docs/sample/tickets.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var streamed, held bytes.Buffer
	want, err := Replay(t.Context(), ReplayOptions{}, domain.DefaultRules(), bytes.NewReader(text), &streamed)
	if err != nil {
		t.Fatal(err)
	}
	trace, err := ReadTrace(bytes.NewReader(text), domain.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	matched := 0
	got, err := trace.Replay(t.Context(), ReplayOptions{Matched: func(players int) { matched += players }}, &held)
	if err != nil || got != want || held.String() != streamed.String() {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
	if trace.Players() != 200 || matched != 200 {
		t.Errorf("%d of %d players were matched, want all of 200", matched, trace.Players())
	}
}
