package tally

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

func TestTheFavouritesShareOfFirstPlace(t *testing.T) {
	const uncounted = -1
	for _, c := range []struct {
		chances     []float64
		result      string
		chance, won float64
	}{
		{[]float64{0.3, 0.7}, `{"winner":1}`, 0.7, 1},
		{[]float64{0.3, 0.7}, `{"scores":[3,1]}`, 0.7, 0},
		{[]float64{0.3, 0.7}, `{"winner":null}`, 0.7, 0.5},
		{[]float64{0.3, 0.7}, `{"outcome":"void"}`, 0, uncounted},
		{[]float64{0.3, 0.7}, `{"winner":1,"weight":0}`, 0, uncounted},
		{[]float64{0.5, 0.5}, `{"winner":1}`, 0, uncounted},
		{[]float64{0.2, 0.45, 0.35}, `{"ranks":[1,2,3]}`, 0.45, 0},
		{[]float64{0.2, 0.45, 0.35}, `{"ranks":[3,2,2]}`, 0.45, 0.5},
		{[]float64{0.75}, `{"winner":0}`, 0.75, 1},
		{[]float64{0.25}, `{"outcome":"loss"}`, 0.75, 1},
	} {
		var m domain.Match
		for _, chance := range c.chances {
			m.Teams = append(m.Teams, domain.Team{WinChance: chance})
		}
		if err := json.Unmarshal([]byte(c.result), &m.Result); err != nil {
			t.Fatal(err)
		}
		chance, won, counts := favourite(&m)
		if !counts {
			won = uncounted
		}
		if chance != c.chance || won != c.won {
			t.Errorf("%v with %s: chance %v, won %v; want %v, %v", c.chances, c.result, chance, won, c.chance, c.won)
		}
	}
}

func TestAMatchOfAnEarlierReleaseHasNothingToTakeBack(t *testing.T) {
	was := &store.Match{ReadyAt: time.Unix(0, 0), Match: domain.Match{
		State: domain.MatchReady, Teams: []domain.Team{{Players: []domain.Seat{{ID: "p", Ticket: "t", WaitS: 5}}}},
	}}
	next := *was
	next.State, next.EndedAt = domain.MatchAborted, was.ReadyAt
	var got sums.Sums
	for _, part := range Of([]store.Change{next.After(was)}, 1) {
		got.Add(part.Sums)
	}
	if got != (sums.Sums{sums.Aborted: 1}) {
		t.Errorf("its abort counts for %v", got.Pack())
	}
}
