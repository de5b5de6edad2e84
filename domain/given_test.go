package domain_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/muster/muster/domain"
)

func TestGivenPlayersShareTheOpenSeatsByTheirPicks(t *testing.T) {
	rules, err := domain.ParseRules([]byte("queues: {q: {teams: 1, roles: [top, mid, bot]}}"))
	if err != nil {
		t.Fatal(err)
	}
	picks := func(first, second string) domain.GivenPlayer {
		return domain.GivenPlayer{Player: domain.Player{PrimaryRole: first, SecondaryRole: second}}
	}
	plays := func(roles ...string) domain.GivenPlayer {
		return domain.GivenPlayer{Player: domain.Player{Roles: roles}}
	}
	for name, c := range map[string]struct {
		players []domain.GivenPlayer
		want    []string
	}{
		"one who plays several makes way": {
			[]domain.GivenPlayer{plays("top", "mid"), plays("top"), plays("bot")},
			[]string{"mid primary", "top primary", "bot primary"},
		},
		"a second pick spares a teammate an autofill": {
			[]domain.GivenPlayer{picks("top", "mid"), picks("top", ""), picks("bot", "")},
			[]string{"mid secondary", "top primary", "bot primary"},
		},
		"one who fills makes way before one who would mind": {
			[]domain.GivenPlayer{picks("top", "bot"), picks("fill", ""), picks("top", "mid")},
			[]string{"top primary", "bot primary", "mid secondary"},
		},
		"one who names a seat keeps it": {
			[]domain.GivenPlayer{{Player: plays("top", "mid").Player, Role: "top"}, plays("top"), plays("bot")},
			[]string{"top primary", "mid autofill", "bot primary"},
		},
	} {
		for i := range c.players {
			c.players[i].ID = fmt.Sprint("p", i)
		}
		m, _, err := rules.NormaliseMatch(domain.MatchRequest{Region: "EU", Teams: []domain.GivenTeam{{Players: c.players}}})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var got []string
		for _, p := range m.Teams[0].Players {
			got = append(got, fmt.Sprint(p.Role, " ", p.Fit))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
