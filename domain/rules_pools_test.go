package domain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestAQueueWithoutARatingTakesItsPoolsModel(t *testing.T) {
	stored := map[string]domain.RatingModel{"old": domain.RatingOpenSkill}
	for queues, want := range map[string]domain.RatingModel{
		"q: {}":                                    domain.RatingAdaptive,
		"q: {rating_pool: OLD}":                    domain.RatingOpenSkill,
		"q: {rating_pool: old, elo: {k: 32}}":      domain.RatingElo,
		"q: {openskill: {tau: 1}}":                 domain.RatingOpenSkill,
		"q: {elo: {k: 32}, openskill: {tau: 5}}":   domain.RatingAdaptive,
		"q: {rating_pool: old}, old: {elo: {}}":    domain.RatingElo,
		"q: {}, r: {rating_pool: q, rating: none}": domain.RatingAdaptive,
	} {
		rules, err := domain.ParseRules([]byte("queues: {" + queues + "}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := rules.WithModels(stored).Queues["q"].Rating; got != want {
			t.Errorf("%s: got %s, want %s", queues, got, want)
		}
	}
}

func TestQueuesOfOnePoolShareItsLadder(t *testing.T) {
	const text = "queues: {casual: {rating_pool: ranked}, ranked: {placement_games: 9, tiers: [{name: Gold, from: 1}]}}"
	rules, err := domain.ParseRules([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if q := rules.Queues["casual"]; fmt.Sprint(q.PlacementGames, q.Tiers) != "9 [{Gold 1}]" {
		t.Errorf("got %d and %v", q.PlacementGames, q.Tiers)
	}
}

func TestABadLadderIsNamed(t *testing.T) {
	for queues, want := range map[string]string{
		"q: {tiers: [{name: A, from: 5}, {name: B, from: 5}]}":             "tiers[1].from: 5 is not above A",
		"q: {tiers: [{name: A, from: 0}, {name: a, from: 5}]}":             "tiers[1].name",
		"q: {tiers: [{from: 0}]}":                                          "tiers[0].name: is missing",
		"q: {tiers: [{name: A, from: 5001}]}":                              "tiers[0].from",
		"q: {placement_games: -1}":                                         "placement_games",
		"q: {placement_games: 1}, r: {rating_pool: q, placement_games: 2}": "need one ladder",
	} {
		_, err := domain.ParseRules([]byte("queues: {" + queues + "}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", queues, err, want)
		}
	}
}
