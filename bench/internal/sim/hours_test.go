package sim

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestARunIsCutByTheClocksHoursAndByRegion(t *testing.T) {
	r := newRecorder(Setup{}, time.Date(2026, 3, 1, 3, 30, 0, 0, time.UTC))
	r.drains = true
	duos := func(tickets int, after time.Duration, region string, waitS float64) {
		visit := Visit{Region: region, Queued: after, PartySize: 2, State: "matched", WaitS: waitS}
		r.Visits = append(r.Visits, slices.Repeat([]Visit{visit}, 2*tickets)...)
	}
	duos(60, 0, "EU", 80)
	duos(60, 29*time.Minute, "NA", 70)
	duos(100, 30*time.Minute, "EU", 20)
	duos(5, 31*time.Minute, "NA", 500)
	var got []string
	for _, p := range r.Parts() {
		got = append(got, fmt.Sprintf("%s: %d, %v", p, p.Tickets, p.WaitP90S))
	}
	want := []string{
		"all hours in EU: 160, 80", "all hours in NA: 65, 70",
		"2026-03-01T03:00Z in all regions: 120, 80", "2026-03-01T03:00Z in EU: 60, 80", "2026-03-01T03:00Z in NA: 60, 70",
		"2026-03-01T04:00Z in all regions: 105, 20", "2026-03-01T04:00Z in EU: 100, 20", "2026-03-01T04:00Z in NA: 5, 500",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if worst, _ := WorstHour(r.Parts()); worst.String() != "2026-03-01T03:00Z in all regions" {
		t.Errorf("the worst hour is %s", worst)
	}
	r.Visits = r.Visits[len(r.Visits)-10:]
	if worst, found := WorstHour(r.Parts()); !found || worst.WaitP90S != 500 {
		t.Errorf("where no hour counts, the worst is %+v", worst)
	}
}
