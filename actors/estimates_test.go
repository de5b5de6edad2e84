package actors_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func TestAnEstimateAgreesWithExplainOnWhoIsInReach(t *testing.T) {
	rules, err := domain.ParseRules([]byte("queues: {duel: {team_size: 1, constraints: [{same: version}]}}"))
	if err != nil {
		t.Fatal(err)
	}
	engine, err := actors.StartVirtual(t.Context(), actors.Options{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	arrive := func(id, version string) {
		t.Helper()
		player := domain.Player{ID: id, MMR: new(1500.0), Tags: map[string]domain.Tag{"version": {Values: []string{version}}}}
		request := domain.TicketRequest{ID: id, Region: "EU", Players: []domain.Player{player}}
		arrivals := []domain.Arrival{{TicketRequest: request, QueuedAt: now}}
		now = now.Add(300 * time.Millisecond)
		if report, err := engine.Advance(t.Context(), now, arrivals); err != nil || len(report.Refused) > 0 {
			t.Fatal(err, report.Refused)
		}
	}
	for i := range 40 {
		arrive(fmt.Sprint("usual", i), "1.8")
	}
	arrive("odd", "1.7")
	arrive("last", "1.8")
	for id, hopeless := range map[string]bool{"odd": true, "last": false} {
		ticket, err := engine.Ticket(t.Context(), id)
		if err != nil {
			t.Fatal(err)
		}
		why, err := engine.Explain(t.Context(), id)
		if err != nil {
			t.Fatal(err)
		}
		if e := ticket.Estimate; e.NoMatchInSight != hopeless || e.NobodyInReach != (why.InReach == 0) {
			t.Errorf("%s is told %+v, and could meet %d", id, e, why.InReach)
		}
	}
	before, err := engine.EstimateWaits(t.Context(), domain.WaitQuery{Region: "EU", MMR: 1500})
	if err != nil || before[0].Estimate.NoMatchInSight || before[0].Estimate.P50S > 5 {
		t.Errorf("before queueing, a player is told %+v, %v", before[0].Estimate, err)
	}
}
