package region_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	gocmp "github.com/google/go-cmp/cmp"
	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/shards"
)

// A scenario is commands, each followed by what it gives on indented lines. UPDATE=1 writes those anew.
// It runs a real core, the roster's ledger and the memory store: once with nothing asleep, and once with real bands.
func TestScenarios(t *testing.T) {
	bands := realBands(t)
	for _, path := range must(filepath.Glob("testdata/*.txt")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := string(must(os.ReadFile(path)))
			if got := play(t, want, region.Setup{}); os.Getenv("UPDATE") != "" {
				want = got
				must(0, os.WriteFile(path, []byte(got), 0o644))
			} else if diff := gocmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			if diff := gocmp.Diff(want, play(t, want, region.Setup{Bands: bands})); diff != "" {
				t.Errorf("with bands:\n%s", diff)
			}
		})
	}
}

func realBands(t *testing.T) func(*shards.Partition) region.Bands {
	quiet := func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }
	system := actor.NewActorSystem(actor.WithLoggerFactory(quiet))
	t.Cleanup(system.Shutdown)
	return func(p *shards.Partition) region.Bands {
		return band.NewTree(system.Root, func(work func()) error { work(); return nil }, p)
	}
}

func play(t *testing.T, scenario string, setup region.Setup) string {
	s := &stage{T: t, setup: setup, store: store.NewMemory(true), now: opening, ids: map[byte]int{}}
	for line := range strings.Lines(scenario) {
		if !strings.HasPrefix(line, "  ") {
			s.out.WriteString(line)
		}
		if words := strings.Fields(line); len(words) > 0 && line[0] != ' ' && line[0] != '#' {
			s.do(words[0], words[1:])
		}
	}
	return s.out.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	opening = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	key     = store.KeyOf("q", "EU")
)

type stage struct {
	*testing.T
	store  store.Store
	setup  region.Setup
	core   *region.Core
	now    time.Time
	ids    map[byte]int
	cursor uint64
	out    strings.Builder
	// quiet leaves out the events of tickets, and racing is a match that finishes just before the next commit.
	quiet  bool
	racing string
	// job is what the tick waits for.
	// A search is done at once unless it is held, and a further portion waits for "form".
	job     *region.Job
	holding bool
}

func (s *stage) say(format string, args ...any) {
	fmt.Fprintf(&s.out, "  %s\n", strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
}

func (s *stage) do(verb string, args []string) {
	switch verb {
	case "rules":
		s.setup.Rules = must(domain.ParseRules([]byte("queues: {q: {" + strings.Join(args, " ") + "}}")))
		s.load()
	case "restart":
		s.load()
	case "placing":
		s.setup.PlacementTimeout = must(time.ParseDuration(args[0]))
	case "portion":
		s.setup.Portion = must(strconv.Atoi(args[0]))
	case "form", "resume":
		s.resume()
	case "hold":
		s.holding = true
	case "release":
		s.holding = false
		s.resume()
	case "inspect": // which has the bands hear of all that has changed
		s.send(&region.Inspect{Closely: true})
	case "quiet":
		s.quiet = true
	case "pause":
		s.now = s.now.Add(must(time.ParseDuration(args[0])))
	case "pass":
		for end := s.now.Add(must(time.ParseDuration(args[0]))); s.now.Before(end); {
			s.now = s.now.Add(time.Second)
			s.send(&region.Tick{})
		}
	case "finish":
		s.finish(args[0])
		s.tell()
	case "race":
		s.racing = args[0]
	case "show":
		s.show(args[0], args[1:])
	default:
		for _, id := range expand(args[0]) {
			s.send(s.message(verb, id, args[1:]))
		}
	}
}

// expand reads "a3-5" as a3, a4 and a5.
func expand(word string) (ids []string) {
	var from, to int
	if n, _ := fmt.Sscanf(word[1:], "%d-%d", &from, &to); n < 2 {
		return []string{word}
	}
	for ; from <= to; from++ {
		ids = append(ids, word[:1]+strconv.Itoa(from))
	}
	return ids
}

func (s *stage) message(verb, id string, args []string) call.Message {
	switch verb {
	case "create":
		return &region.Create{Request: s.request(id, args)}
	case "players":
		return &region.SetPlayers{Ticket: id, Players: s.request(id, args).Players}
	case "cancel":
		return &region.Cancel{Ticket: id, Reason: domain.ReasonRequested}
	case "accept", "decline":
		t := must(s.store.Tickets(s.Context(), id))[0]
		return &region.Answer{Ticket: id, Player: t.Players[0].ID, Match: t.MatchID, Accept: verb == "accept"}
	case "placed":
		return &region.Placed{ID: id, Server: domain.Server{Connection: []byte(`"server"`), Players: map[string]json.RawMessage{"a": []byte("1"), "b": []byte("2")}}}
	case "failed", "gone":
		return &region.Placed{ID: id, Failure: "no server", Final: verb == "gone"}
	case "backfill":
		return &region.Backfill{Match: id, For: must(time.ParseDuration(args[0])), Left: args[1:]}
	case "abort", "requeue":
		return &region.Abort{Match: id, AtFault: args, Requeue: verb == "requeue"}
	}
	s.Fatalf("%q is no command", verb)
	return nil
}

// request reads players written as id:mmr:role, and then any JSON for them all. Without players the ticket's id is that of its one.
func (s *stage) request(id string, args []string) domain.TicketRequest {
	r, more := domain.TicketRequest{ID: id, Region: "EU"}, "{}"
	if n := len(args) - 1; n >= 0 && args[n][0] == '{' {
		more, args = args[n], args[:n]
	}
	if len(args) == 0 {
		args = []string{id}
	}
	for _, word := range args {
		parts := append(strings.Split(word, ":"), "", "")
		p := domain.Player{ID: parts[0], LatencyMS: 20, PrimaryRole: cmp.Or(parts[2], "fill")}
		if parts[1] != "stored" {
			p.MMR = new(must(strconv.ParseFloat(cmp.Or(parts[1], "1500"), 64)))
		}
		must(0, json.Unmarshal([]byte(more), &p))
		r.Players = append(r.Players, p)
	}
	must(0, json.Unmarshal([]byte(more), &struct {
		Joins **bool `json:"join_running"`
	}{&r.JoinRunning}))
	return must(s.setup.Rules.Normalise(r))
}

func (s *stage) load() {
	s.setup.Key, s.setup.NewID = key, func(kind byte) string {
		s.ids[kind]++
		return fmt.Sprintf("%c%d", kind, s.ids[kind])
	}
	fence := must(s.store.Claim(s.Context(), key, ""))
	s.job = nil
	s.core = region.New(s.setup, fence, must(region.Read(s.Context(), s.store, key, nil)), s.now)
	s.settle()
}

func (s *stage) send(m call.Message) {
	round := []region.Input{{Message: m, At: s.now}}
	must(0, s.core.Step(round[0], must(s.core.Wants(round).Read(s.Context(), s.store))))
	s.settle()
}

// resume does the job that the tick waits for, if there is one.
func (s *stage) resume() {
	job := s.job
	if job == nil {
		return
	}
	s.job = nil
	for part := range job.Parts {
		job.Run(part, new(region.Scratch))
	}
	s.send(&region.Resume{Job: job})
}

func (s *stage) settle() {
	for change := s.core.Change(); change != nil; change = s.core.Change() {
		if s.racing != "" {
			s.finish(s.racing)
			s.racing = ""
		}
		outcome := roster.Commit(s.Context(), s.store, []*roster.Change{change})[0]
		s.core.Advance(must(outcome.Verdicts, outcome.Err))
	}
	ready := s.core.Ready()
	s.tell()
	for _, o := range ready.Outcomes {
		if created, ok := o.Reply.(region.Created); ok && !created.New {
			s.say("a repeat")
		} else if o.Err != nil {
			s.say("%s: %v", call.Refusal(o.Err).Code, o.Err)
		}
	}
	for _, p := range ready.Place {
		s.say("place %s %s %s", p.ID, p.Match.Site, strings.Join(p.Joining, " "))
	}
	for _, o := range ready.Outages {
		s.say("outage %s: %s", o.Site, cmp.Or(o.Cause, "over"))
	}
	s.job = cmp.Or(ready.Job, s.job)
	if ready.Job != nil && ready.Job.Parts > 0 && !s.holding {
		s.resume()
	}
}

// finish does to a match's record what the rating actor does.
func (s *stage) finish(id string) {
	was := must(s.store.Matches(s.Context(), id))[0]
	next := *was
	next.Finish(s.now)
	must(0, s.store.Commit(s.Context(), &store.Batch{At: s.now, Changes: []store.Change{next.After(was)}}))
}

// tell says what has been stored since it last did.
func (s *stage) tell() {
	for events := must(s.store.Events(s.Context(), s.cursor)); len(events) > 0; events = must(s.store.Events(s.Context(), s.cursor)) {
		for _, e := range events {
			s.cursor = e.Cursor
			if at := s.now.Sub(opening); e.Match != nil {
				s.say("%v %s %s %s", at, e.Match.ID, cmp.Or(map[bool]string{true: "updated"}[e.Updated], string(e.Match.State)), describe(&e.Match.Match))
			} else if t := e.Ticket; !s.quiet {
				s.say("%v %s %s %s %s %s", at, t.ID, t.State, t.MatchID, t.Reason, remarks(&t.Ticket))
			}
		}
	}
}

func remarks(t *domain.Ticket) string {
	switch {
	case t.Ready != nil:
		return fmt.Sprintf("%d of %d", t.Ready.Accepted, t.Ready.Of)
	case t.NextTicketID != "":
		return "then " + t.NextTicketID
	case t.LastAbort != nil && t.State == domain.TicketSearching:
		return fmt.Sprintf("since %v, after %s", t.QueuedAt.Sub(opening), t.LastAbort.Reason)
	}
	return ""
}

func describe(m *domain.Match) string {
	if !m.EndedAt.IsZero() {
		return string(m.Reason)
	}
	text := m.Site
	for _, team := range m.Teams {
		var words []string
		for _, seat := range team.Players {
			words = append(words, seat.ID+map[bool]string{false: "+"}[seat.JoinedAt.IsZero()])
		}
		for _, seat := range team.Left {
			words = append(words, seat.ID+"-")
		}
		slices.Sort(words)
		if words = append(words, team.OpenRoles...); len(words) > 6 {
			words = []string{strconv.Itoa(len(team.Players))}
		}
		text += " [" + strings.Join(words, " ") + "]"
	}
	if m.OpenSeats > 0 {
		text += fmt.Sprintf(" %d open", m.OpenSeats)
	}
	if m.Backfill != nil {
		text += fmt.Sprintf(" offered until %v", m.Backfill.Until.Sub(opening))
	}
	return text
}

// show says some of a ticket's fields.
func (s *stage) show(id string, names []string) {
	var fields map[string]json.RawMessage
	must(0, json.Unmarshal(must(json.Marshal(must(s.store.Tickets(s.Context(), id))[0])), &fields))
	for _, name := range names {
		s.say("%s: %s", name, cmp.Or(string(fields[name]), "none"))
	}
}
