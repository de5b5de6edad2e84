package rater

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var dawn = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// A desk is the rating actor's decisions and a store, with no actor.
type desk struct {
	*testing.T
	store   *store.Memory
	rules   domain.Rules
	commits int
}

func newDesk(t *testing.T, queue string) *desk {
	return &desk{T: t, store: store.NewMemory(true), rules: must(domain.ParseRules([]byte("queues:\n  q: {rating_pool: q, " + queue + "}")))}
}

// ready stores a match of teams such as "a b", at 1500. A player may be "+joiner", "-leaver" or "name/role".
func (d *desk) ready(id string, teams ...string) *store.Match {
	q := d.rules.Queues["q"]
	m := &store.Match{Match: domain.Match{ID: id, Queue: "q", State: domain.MatchReady, MatchedAt: dawn}, Pool: "q", Model: q.Rating, ByRole: q.RatingByRole}
	var b store.Batch
	for _, players := range teams {
		var team domain.Team
		for player := range strings.FieldsSeq(players) {
			seat := domain.Seat{MMR: 1500}
			if seat.ID, seat.Role, _ = strings.Cut(strings.TrimLeft(player, "+-"), "/"); player[0] == '+' {
				seat.JoinedAt = dawn.Add(time.Minute)
			}
			if player[0] == '-' {
				team.Left = append(team.Left, seat)
			} else {
				team.Players = append(team.Players, seat)
			}
			p := store.Revise(must(d.store.Players(d.Context(), seat.ID))[0], seat.ID, dawn)
			p.Match, b.Players = id, append(b.Players, p)
		}
		m.Teams = append(m.Teams, team)
	}
	m.Uneven, b.Changes = strings.HasPrefix(id, "uneven"), []store.Change{m.After(nil)}
	must(0, d.store.Commit(d.Context(), &b))
	return m
}

// serve takes messages as one group.
func (d *desk) serve(group ...call.Message) (all []Answer) {
	for len(all) < len(group) {
		batch, answers, err := Decide(d.Context(), d.store, d.rules, dawn.Add(time.Hour), group[len(all):])
		must(0, errors.Join(err, d.store.Commit(d.Context(), batch)))
		all, d.commits = append(all, answers...), d.commits+1
	}
	return all
}

func (d *desk) rating(player, pool string) domain.Rating {
	if r := must(d.store.Ratings(d.Context(), player))[0].In(pool); r != nil {
		return r.Rating
	}
	return domain.Rating{}
}

// want checks which way some players have moved: "a+ b- c= d?", the last being unrated.
func (d *desk) want(pool, moves string) {
	d.Helper()
	var got []string
	for move := range strings.FieldsSeq(moves) {
		id := move[:len(move)-1]
		r := d.rating(id, pool)
		sign := map[bool]string{r.MMR == 1500: "=", r.MMR > 1500: "+", r.MMR > 0 && r.MMR < 1500: "-"}[true]
		got = append(got, id+sign+strings.Repeat("?", 1-len(sign)))
	}
	if strings.Join(got, " ") != moves {
		d.Errorf("in %s got %v, want %s", pool, got, moves)
	}
}

func win(match string, team int) *Finish {
	return &Finish{Match: match, Result: domain.Result{Winner: &team}}
}

func instead(f *Finish) *Finish {
	f.Replace = true
	return f
}

func void(match string) *Finish {
	return &Finish{Match: match, Result: domain.Result{Outcome: domain.OutcomeVoid}}
}

func TestAGroupIsOneCommitAndEachResultCountsOnce(t *testing.T) {
	d := newDesk(t, "team_size: 1")
	d.ready("m", "a", "b")
	d.ready("n", "a", "c")
	d.ready("open", "x", "y")
	answers := d.serve(win("m", 0), win("m", 0), win("m", 1), win("n", 2), win("none", 0), instead(win("open", 0)), win("n", 0), &call.Wake{})
	for i, want := range []error{nil, nil, domain.ErrResultConflict, domain.ErrInvalid, domain.ErrNotFound, domain.ErrWrongState, nil, nil} {
		if !errors.Is(answers[i].Err, want) {
			t.Errorf("answer %d is %v, want %v", i, answers[i].Err, want)
		}
	}
	first, later := answers[0].Reply.([]domain.RatingChange), answers[6].Reply.([]domain.RatingChange)
	if d.commits != 1 || !cmp.Equal(answers[0], answers[1]) || later[0].Before != first[0].After || d.rating("a", "q").Games != 2 {
		t.Errorf("%d commits gave %+v, and then %+v", d.commits, first, later)
	}
}

func TestWhoMoves(t *testing.T) {
	ranks := &Finish{Match: "m", Result: domain.Result{Ranks: []int{3, 1, 2}}}
	for _, c := range []struct {
		name, queue string
		teams       []string
		result      *Finish
		moves       string
	}{
		{"ranks", "teams: 3, team_size: 1", []string{"a", "b", "c"}, ranks, "a- b+ c="},
		{"sides that differ", "team_size: 3", []string{"a b c", "d"}, win("m", 1), "a- c- d+"},
		{"an uneven start", "team_size: 2", []string{"a b", "c"}, win("uneven", 0), "a? c?"},
		{"an uneven start that the rules rate", "team_size: 2, rate_uneven: true", []string{"a b", "c"}, win("uneven", 0), "a+ c-"},
		{"joiners and leavers", "team_size: 2", []string{"a +b -c", "d +e"}, win("m", 0), "a+ b+ c- d- e="},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDesk(t, c.queue)
			d.ready(c.result.Match, c.teams...)
			must(0, d.serve(c.result)[0].Err)
			d.want("q", c.moves)
		})
	}
}

func TestAResultMovesTheRoleThatWasPlayed(t *testing.T) {
	d := newDesk(t, "roles: [tank, sup], rating_by_role: true")
	d.ready("m", "a/tank b/sup", "c/tank d/sup")
	d.serve(win("m", 0))
	d.want("q:tank", "a+ b? c- d?")
	d.want("q:sup", "a? b+ c? d-")
	d.want("q", "a? b?")
}

func TestALeaverIsPenalisedOnce(t *testing.T) {
	d := newDesk(t, "team_size: 2, cooldown: {leavers: true}")
	d.ready("m", "a -b", "c d")
	d.serve(win("m", 0), instead(&Finish{Match: "m", Result: domain.Result{Winner: new(1), Leavers: []string{"c"}}}))
	var offences []int
	for _, p := range must(d.store.Players(t.Context(), "a", "b", "c")) {
		offences = append(offences, p.Offences)
	}
	if got := fmt.Sprint(offences, must(d.store.Matches(t.Context(), "m"))[0].Result.Leavers); got != "[0 1 1] [b c]" {
		t.Errorf("got %s", got)
	}
}

func TestNoResultBringsAnErasedPlayerBack(t *testing.T) {
	d := newDesk(t, "team_size: 1")
	d.ready("m", "a", "b")
	d.ready("n", "a", "c")
	set := &SetRatings{Pool: "other", Ratings: []domain.PlayerRating{{ID: "a", Rating: domain.Rating{MMR: 2000}}}}
	d.serve(win("m", 0), &Erase{Player: "a"}, instead(win("m", 1)), win("n", 1), set)
	d.want("q", "a? b+ c+")
	d.want("other", "a+")
}

func TestAPlayerWhoComesBackIsRatedAfreshWhateverTheClocksSay(t *testing.T) {
	d := newDesk(t, "team_size: 1")
	d.ready("before", "a", "b")
	d.serve(&Erase{Player: "a"})
	d.ready("after", "a", "c") // an hour before the erasure, by its region's clock
	d.serve(win("before", 0), win("after", 1))
	if d.want("q", "a- b- c+"); d.rating("a", "q").Games != 1 {
		t.Errorf("got %+v", d.rating("a", "q"))
	}
}

// TestOnlyTheLastResultCounts holds any run of replacements to a twin that had the last result at once.
func TestOnlyTheLastResultCounts(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		queue := "team_size: 2, rating: " + rapid.SampledFrom([]string{"elo", "openskill"}).Draw(r, "model")
		results := rapid.SliceOfN(rapid.SampledFrom([]domain.Result{
			{Winner: new(0)}, {Winner: new(1)}, {Outcome: domain.OutcomeDraw}, {Outcome: domain.OutcomeVoid}, {Winner: new(0), Leavers: []string{"a"}},
		}), 1, 6).Draw(r, "results")
		known := domain.Rating{MMR: rapid.Float64Range(0, 5000).Draw(r, "mmr"), Uncertainty: rapid.Float64Range(0, 300).Draw(r, "uncertainty"), Games: 7}
		d, twin := newDesk(t, queue), newDesk(t, queue)
		for d, results := range map[*desk][]domain.Result{d: results, twin: results[len(results)-1:]} {
			d.serve(&SetRatings{Pool: "q", Ratings: []domain.PlayerRating{{ID: "a", Rating: known}, {ID: "d", Rating: domain.Rating{MMR: 1500}}}})
			d.ready("m", "a b", "c +d")
			for i, result := range results {
				must(0, d.serve(&Finish{Match: "m", Result: result, Replace: i > 0})[0].Err)
			}
		}
		changes := func(d *desk) []domain.RatingChange { return must(d.store.Matches(t.Context(), "m"))[0].Changes }
		if diff := cmp.Diff([]any{changes(twin), twin.rating("a", "q"), twin.rating("d", "q")}, []any{changes(d), d.rating("a", "q"), d.rating("d", "q")}); diff != "" {
			r.Error(diff)
		}
	})
}

func TestLaterGamesStandWhenAResultIsVoided(t *testing.T) {
	d := newDesk(t, "team_size: 1, rating: openskill")
	d.ready("m", "a", "b")
	d.ready("n", "a", "c")
	later := d.serve(win("m", 0), win("n", 1))[1].Reply.([]domain.RatingChange)[0]
	before := d.rating("a", "q")
	d.serve(instead(void("m")))
	if got := d.rating("a", "q"); math.Abs(got.MMR-(1500+later.After-later.Before)) > 1e-9 || got.Games != 1 || got.Uncertainty != before.Uncertainty {
		t.Errorf("got %+v from %+v", got, before)
	}
	d.serve(instead(win("m", 0)))
	if got := d.rating("a", "q"); math.Abs(got.MMR-before.MMR) > 1e-9 || got.Games != 2 {
		t.Errorf("with the first result back, got %+v, want %+v", got, before)
	}
}
