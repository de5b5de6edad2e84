package load

import (
	"log/slog"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/domain"
)

func TestTheCycleCountsTheTicketsOfFinishedMatches(t *testing.T) {
	t.Parallel()
	rules, err := domain.ParseRules([]byte("queues: {duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms}}"))
	if err != nil {
		t.Fatal(err)
	}
	engine, err := actors.Start(t.Context(), actors.Options{Rules: rules, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	server := httptest.NewServer(gateway.New(engine, gateway.Options{}))
	defer server.Close()
	// A busy machine may need longer for a first result.
	for duration := 200 * time.Millisecond; duration < time.Minute; duration *= 4 {
		o := Options{URL: server.URL, Rules: rules, Duration: duration, Connections: 2, Results: true, Players: 400}
		report, err := Run(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		if f := report.figures; f.Results.Requests > 0 {
			if ratio := *f.CyclePerSecond / f.Results.PerSecond; ratio < 1 || ratio > 2.01 || f.CreateP99MS == 0 {
				t.Errorf("%v tickets a result, in %+v", ratio, f)
			}
			return
		}
	}
	t.Error("no result was posted")
}
