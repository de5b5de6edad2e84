package sim

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/domain"
)

func runQueues(t *testing.T, rulesText, scenarioText string) *Record {
	t.Helper()
	rules, err := domain.ParseRules([]byte(rulesText))
	if err != nil {
		t.Fatal(err)
	}
	file, err := scenario.Parse([]byte(scenarioText))
	if err != nil {
		t.Fatal(err)
	}
	fitted, _, err := file.Fit(rules)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), Setup{Scenario: fitted, Rules: rules}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTickingSeveralQueuesShortensTheWait(t *testing.T) {
	r := runQueues(t, "queues: {duel: {team_size: 1}, squads: {team_size: 4}}", `
duration: 10m
arrivals: {per_second: 0.7}
queues: {duel: 3, squads: 1}
several_pct: 40
population: {regions: {EU: {}}, parties: [1]}`)
	baseline, err := r.WithoutSeveral(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	several := func(v Visit) bool { return len(v.Queues) > 1 }
	prefersSquads := func(v Visit) bool { return v.Queues[0] == "squads" }
	if a, b := Pct(r.Visits, several), Pct(r.Visits, prefersSquads); math.Abs(a-40) > 7 || math.Abs(b-25) > 7 {
		t.Errorf("%.0f%% tick several and %.0f%% prefer squads, want 40 and 25", a, b)
	}
	if !reflect.DeepEqual(r.Arrivals, baseline.Arrivals) {
		t.Error("the baseline has other players")
	}
	away := func(v Visit) bool { return v.Matched() && v.Played != v.Queues[0] }
	if Pct(r.Visits, away) == 0 || Pct(baseline.Visits, away) > 0 {
		t.Errorf("%v%% play away from their first choice, and %v%% in the baseline", Pct(r.Visits, away), Pct(baseline.Visits, away))
	}
	wait := func(r *Record) float64 { return ServiceOf(Where(Where(r.Visits, several), prefersSquads)).WaitMeanS }
	if wait(r) > wait(baseline)/2 {
		t.Errorf("those who prefer squads and tick duel too wait %.1f s, and %.1f s without", wait(r), wait(baseline))
	}
	seats := 0
	for _, m := range r.Matches {
		seats += len(Seats(m))
	}
	if matched := len(Where(r.Visits, Visit.Matched)); seats != matched {
		t.Errorf("%d players were matched, to %d seats", matched, seats)
	}
}

func TestPlayersSuitQueuesOfAnyShape(t *testing.T) {
	r := runQueues(t, `
queues:
  duel: {team_size: 1, sites: [iad, fra], rematch: {last: 1, until: 10s}}
  trios: {roles: [tank, dps, healer], max_party: 3, constraints: [{same: version}]}
  hunt: {sides: [{name: pack, roles: [dps, dps]}, {name: prey, roles: [tank]}], max_party: 2}`, `
players: 150
duration: 2m
leavers_pct: 5
queues: {duel: 1, trios: 1, hunt: 1}
several_pct: 50`)
	for _, queue := range r.Scenario.QueueNames() {
		if r.Of(queue).Measures().Matches == 0 {
			t.Errorf("%s has no match", queue)
		}
	}
	if refused := Pct(r.Visits, func(v Visit) bool { return v.State == "" }); refused > 0 {
		t.Errorf("%.1f%% were refused", refused)
	}
	if Pct(r.Visits, func(v Visit) bool { return len(v.Queues) == 3 }) < 10 {
		t.Error("few players suit all three")
	}
}

func TestQueuesAreLinkedByTheTicketsThatTickSeveral(t *testing.T) {
	var arrivals []domain.Arrival
	for ticked := range strings.FieldsSeq("e d,c a b,f f,d e") {
		arrivals = append(arrivals, domain.Arrival{TicketRequest: domain.TicketRequest{Queues: strings.Split(ticked, ",")}})
	}
	want := [][]string{{"a"}, {"b", "c", "d", "f"}, {"e"}}
	if got := Linked(arrivals); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v", got)
	}
}
