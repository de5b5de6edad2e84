package actors_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// modes has a duel and a doubles queue, each with some more keys.
func modes(duel, doubles string) domain.Rules {
	const text = "queues: {duel: {team_size: 1, max_party: 1, %s}, doubles: {team_size: 2, %s}}"
	return must(domain.ParseRules(fmt.Appendf(nil, text, duel, doubles)))
}

// tick queues one player for some queues, and returns the ticket's id.
func (w *world) tick(queues ...string) string {
	r := w.ticket(1500, "fill")
	if len(queues) == 1 {
		r.Queue = queues[0]
	} else {
		r.Queues = queues
	}
	return must(w.create(r)).ID
}

// searching counts the tickets of each queue, as its statistics do.
func (w *world) searching() map[string]int {
	counts := map[string]int{}
	for _, q := range must(w.Queues(w.Context())) {
		counts[q.Name] = q.Tickets
	}
	return counts
}

// eventsOf lists the states of all of a ticket's events so far.
func (w *world) eventsOf(id string) (states []domain.TicketState) {
	_, latest, err := w.Cursors(w.Context())
	events := must(w.Subscribe(w.Context(), must(uint64(0), err)))
	for range latest {
		if e := must(events.Next(w.Context())); e.Ticket != nil && e.Ticket.ID == id {
			states = append(states, e.Ticket.State)
		}
	}
	return states
}

func TestTheFirstMatchToFormTakesATicketOfSeveralQueues(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: modes("", "")})
	both := w.tick("doubles", "duel")
	other := w.tick("doubles")
	w.want(w.searching(), "map[doubles:2 duel:1]")
	w.want(w.Waiting(), 2)
	listed, _, _ := w.Tickets(w.Context(), actors.Filter{Queue: "duel"})
	w.want(len(listed), 1)
	w.tick("duel")
	m := w.oneMatch(time.Minute)
	got := w.get(both)
	w.want([]any{m.Queue, got.Queue, got.MatchID, got.Queues}, []any{"duel", "duel", m.ID, "[doubles duel]"})
	w.want(w.searching(), "map[doubles:1 duel:0]")
	w.want(w.eventsOf(both), "[searching matched]")
	w.want(w.eventsOf(other), "[searching]")
}

func TestEachQueueAdmitsATicketByItsOwnRulesAndRatings(t *testing.T) {
	const text = `queues: {duel: {team_size: 1, max_party: 1}, shut: {open: false},
  lanes: {roles: [top, mid], sites: [fra]}, raid: {roles: [tank, healer], avoid: {tag: blocked}}}`
	w := newWorld(t, actors.Options{Rules: must(domain.ParseRules([]byte(text)))})
	must(0, w.SetRating(w.Context(), "p", "duel", domain.Rating{MMR: 1200}))
	must(0, w.SetRating(w.Context(), "p", "raid", domain.Rating{MMR: 1900}))
	p := domain.Player{ID: "p", LatencyMS: 30, Pings: map[string]float64{"fra": 20}, Roles: []string{"mid", "tank"}}
	p.Tags = map[string]domain.Tag{"blocked": {Values: []string{"foe"}, List: true}}
	ask := func(queues ...string) (domain.Ticket, error) {
		return w.create(domain.TicketRequest{ID: "t", Queues: queues, Region: "EU", Players: []domain.Player{p}})
	}
	err := refusal(ask("duel", "shut"))
	w.wantRefusal(err, domain.ErrQueueClosed)
	w.want(strings.Contains(err.Error(), `"shut"`), true)
	must(0, w.SetCooldown(w.Context(), "p", "raid", epoch.Add(time.Second)))
	err = refusal(ask("duel", "raid"))
	w.wantRefusal(err, domain.ErrPenalised)
	w.want(strings.Contains(err.Error(), `"raid"`), true)
	w.pass(time.Second)

	must(ask("DUEL", "lanes", "raid"))
	for queue, want := range map[string]string{"duel": "1200 [] 30 0", "lanes": "1500 [mid] 20 0", "raid": "1900 [tank] 30 1"} {
		listed, _, _ := w.Tickets(w.Context(), actors.Filter{Queue: queue})
		seen := listed[0].Players[0]
		w.want(fmt.Sprint(*seen.MMR, seen.Roles, seen.LatencyMS, len(seen.Tags)), want)
	}
	why := must(w.Explain(w.Context(), "t"))
	w.want([]any{len(why.Queues), why.Queues[1].Queue, why.Queues[2].Reason}, "[3 lanes too_few_players]")
	must(ask("duel", "lanes", "raid"))
	w.wantRefusal(refusal(ask("duel", "lanes")), domain.ErrTicketConflict)
}

func TestAClosedQueueRefusesATicketButNotItsRepeat(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: modes("", "")})
	r := w.ticket(1500, "fill")
	r.Queues = []string{"duel", "doubles"}
	must(w.create(r))
	must(0, w.SetRules(w.Context(), modes("", "open: false")))
	must(w.create(r))
	r.ID, r.Players[0].ID = "other", "other"
	w.wantRefusal(refusal(w.create(r)), domain.ErrQueueClosed)
	w.want(w.searching(), "map[doubles:1 duel:1]")
}

func TestAnAbortedMatchLetsATicketSearchAllItsQueuesAgain(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: modes("ready_check: 10s", "")})
	both := w.tick("doubles", "duel")
	rival := w.tick("duel")
	m := w.oneMatch(5 * time.Second)
	for range 3 {
		w.tick("doubles")
	}
	w.noMatch(2 * time.Second)
	must(w.Decline(w.Context(), rival, "p2", m.ID))
	m = w.oneMatch(time.Minute)
	_, seat := seatOf(m, "p1")
	w.want([]any{m.Queue, seat.WaitS}, []any{"doubles", m.MatchedAt.Sub(epoch).Seconds()})

	must(w.AbortMatch(w.Context(), m.ID, []string{"p3"}, true))
	w.pass(0)
	w.want(w.searching(), "map[doubles:3 duel:1]")
	w.want(w.get(w.get(both).NextTicketID).QueuedAt, epoch)
}

func TestATicketLeavesEachQueueInItsTimeAndEndsWithTheLast(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: modes("timeout: 20s", "timeout: 1m")})
	r := w.ticket(1500, "fill")
	r.Queues = []string{"duel", "doubles"}
	must(w.create(r))
	w.pass(21 * time.Second)
	w.want([]any{w.get("t1").Queue, w.get("t1").Queues, w.searching()}, "[doubles [doubles] map[doubles:1 duel:0]]")
	must(w.create(r)) // a repeat, as before
	w.tick("duel")
	w.noMatch(40 * time.Second)
	w.want(w.eventsOf("t1"), "[searching timed_out]")
	w.want(w.get("t1").EndedAt, epoch.Add(time.Minute))
	w.want(w.Waiting(), 0)
}

func TestATicketOutlivesAllButTheLastOfItsQueues(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: modes("", "")})
	both := w.tick("duel", "doubles")
	must(0, w.SetRules(w.Context(), must(domain.ParseRules([]byte("queues: {doubles: {team_size: 2}}")))))
	w.pass(time.Second)
	w.want([]any{w.get(both).State, w.get(both).Queues}, "[searching [doubles]]")
	must(0, w.SetRules(w.Context(), rules("")))
	w.pass(time.Second)
	w.want([]any{w.get(both).State, w.get(both).Reason}, "[cancelled queue_removed]")
}

func TestACancelAndAPartyChangeActOnAllQueues(t *testing.T) {
	const text = "queues: {doubles: {team_size: 2}, trios: {team_size: 3, max_party: 3}}"
	w := newWorld(t, actors.Options{Rules: must(domain.ParseRules([]byte(text)))})
	both := w.tick("trios", "doubles")
	players := func() (n []int) {
		for _, q := range must(w.Queues(w.Context())) {
			n = append(n, q.Players)
		}
		return n
	}
	party := slices.Concat(w.get(both).Players, w.ticket(1500, "fill", "fill").Players)
	err := refusal(w.SetPlayers(w.Context(), both, party))
	w.want(strings.Contains(fmt.Sprint(err), `"doubles"`), true)
	w.want(players(), "[1 1]")
	must(w.SetPlayers(w.Context(), both, party[:2]))
	w.want(players(), "[2 2]")
	must(w.CancelTicket(w.Context(), both))
	w.want(players(), "[0 0]")
	w.want(w.eventsOf(both), "[searching searching cancelled]")
}

func TestATicketIsInAllItsQueuesAfterARestart(t *testing.T) {
	options := actors.Options{Rules: modes("", ""), Store: store.Wrap(store.NewMemory(true))}
	w := newWorld(t, options)
	both := w.tick("doubles", "duel")
	must(0, w.Close())
	w = newWorld(t, options)
	w.players = 1
	w.want(w.searching(), "map[doubles:1 duel:1]")
	w.tick("duel")
	w.want(w.oneMatch(time.Minute).ID, w.get(both).MatchID)
}

func TestQueuesThatTickTogetherAreFavouredAlike(t *testing.T) {
	const text = "queues: {a: {team_size: 1, max_party: 1}, b: {team_size: 1, max_party: 1}, c: {team_size: 1, max_party: 1}}"
	w := newWorld(t, actors.Options{Rules: must(domain.ParseRules([]byte(text)))})
	const rounds = 600
	won := map[string]int{}
	for range rounds {
		w.tick("a", "b", "c")
		w.tick("a", "b", "c")
		won[w.oneMatch(3*time.Second).Queue]++
	}
	for _, queue := range []string{"a", "b", "c"} {
		if won[queue] < rounds/4 {
			t.Errorf("the matches went to %v", won)
		}
	}
}

// severalQueuesGame has a crowd of which half tick several queues, whose ready checks and timeouts differ.
func severalQueuesGame(seed uint64) (arrivals []domain.Arrival) {
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range 600 {
		a := domain.Arrival{QueuedAt: epoch.Add(time.Duration(i) * 400 * time.Millisecond)}
		a.ID, a.Region = fmt.Sprint("t", i), oneOf(r, "EU", "NA")
		a.Players = []domain.Player{{ID: fmt.Sprint("p", r.IntN(400)), MMR: new(float64(r.IntN(3000))), LatencyMS: 30}}
		a.Queues = oneOf(r, []string{"duel"}, []string{"doubles"}, []string{"duel", "doubles"}, []string{"doubles", "duel"})
		if r.IntN(5) == 0 {
			a.CancelAt = a.QueuedAt.Add(time.Duration(r.IntN(9000)) * time.Millisecond)
		}
		arrivals = append(arrivals, a)
	}
	return arrivals
}

func TestLayoutsAndWorkersChangeNoMatchOfSeveralQueues(t *testing.T) {
	play := func(seed uint64, layout string, workers int) (story []string) {
		keys := "layout: " + layout
		options := actors.Options{Rules: modes(keys+", timeout: 12s", keys+", timeout: 40s, backfill: {auto: 9s}"), Workers: workers}
		w := newWorld(t, options)
		report := must(w.Advance(t.Context(), epoch.Add(time.Hour), severalQueuesGame(seed)))
		seated := map[string]bool{}
		for _, m := range report.Matches {
			story = append(story, fmt.Sprint(m.Queue, m.MatchedAt, string(must(json.Marshal(m.Teams)))))
			for _, seat := range m.Seats {
				w.want(seated[seat.Ticket], false)
				seated[seat.Ticket] = true
			}
		}
		w.want(len(seated)+len(report.TimedOut)+len(report.Cancelled)+len(report.Refused), 600)
		return story
	}
	for seed := range uint64(3) {
		first := play(seed, "single", 1)
		for _, layout := range []string{"grid", "merged"} {
			if !slices.Equal(first, play(seed, layout, 3)) {
				t.Errorf("seed %d: %s plays otherwise", seed, layout)
			}
		}
	}
}

func TestATicketShowsNothingThatOneOfItsQueuesHidesEvenOnceItHasLeft(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: modes("timeout: 20s, avoid: {tag: blocked}", "show: [mmr, tags, data]")})
	r := w.ticket(1500, "fill")
	r.Queues = []string{"doubles", "duel"}
	r.Players[0].Tags = map[string]domain.Tag{"trust": {Values: []string{"low"}}, "blocked": {Values: []string{"foe"}, List: true}}
	must(w.create(r))
	for range 2 {
		seen := w.TicketFor(w.get("t1"), "p1").Players[0]
		w.want([]any{seen.MMR == nil, len(seen.Tags)}, "[true 0]")
		w.pass(21 * time.Second)
	}
	r.Players[0].Name = "renamed"
	changed := must(w.SetPlayers(w.Context(), "t1", r.Players))
	w.want([]any{changed.LeftQueues, len(w.WithoutAvoids(changed.TicketRequest).Players[0].Tags)}, "[[duel] 1]")
}

// inReadyCheck has t1 tick doubles and a duel, in which it then meets t2.
func inReadyCheck(t *testing.T, doubles string) (*world, *domain.Match) {
	w := newWorld(t, actors.Options{Rules: modes("ready_check: 1m", doubles)})
	w.tick("doubles", "duel")
	w.pass(30 * time.Second)
	w.tick("duel")
	return w, w.oneMatch(5 * time.Second)
}

func TestATicketKeepsItsPlaceInEachLineThroughAnAbort(t *testing.T) {
	w, m := inReadyCheck(t, "")
	w.tick("doubles")
	must(w.Decline(w.Context(), "t2", "p2", m.ID))
	w.pass(0)
	w.want(must(w.Queues(w.Context()))[0].Regions[0].OldestWaitS, 35)
}

func TestACooldownInAnotherQueueSpoilsNoMatch(t *testing.T) {
	w, _ := inReadyCheck(t, "")
	must(0, w.SetCooldown(w.Context(), "p1", "doubles", epoch.Add(time.Hour)))
	w.want([]any{w.get("t1").State, w.get("t2").State}, "[accepting accepting]")
}

func TestATicketComesBackToAQueueThatHasAllItsRegions(t *testing.T) {
	w, m := inReadyCheck(t, "")
	for i := range domain.MaxRegions {
		r := w.ticket(1500, "fill")
		r.Queue, r.Region = "doubles", fmt.Sprint("R", i)
		must(w.create(r))
	}
	must(w.Decline(w.Context(), "t2", "p2", m.ID))
	w.pass(0)
	w.want(w.searching()["doubles"], domain.MaxRegions+1)
}
