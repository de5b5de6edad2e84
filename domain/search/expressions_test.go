package search_test

import (
	"slices"
	"testing"
	"time"
)

// tagged queues a solo for each value of a tag.
func (p *pool) tagged(name string, values ...any) (tickets []*ticket) {
	for _, value := range values {
		tickets = append(tickets, p.add(with(player(1500), `"tags": {%q: %#v}`, name, value)))
	}
	return tickets
}

// valuesOf lists a team's values of a tag, sorted.
func valuesOf(team []seat, name string) (values []string) {
	for _, s := range team {
		values = append(values, s.who().Tags[name].Keys()...)
	}
	slices.Sort(values)
	return values
}

func TestAClanFacesAnother(t *testing.T) {
	t.Parallel()
	for _, rivals := range []string{
		`{pair: "a.tags.clan != b.tags.clan", between: opponents}`,
		`{check: "teams[0].players[0].tags.clan != teams[1].players[0].tags.clan"}`,
		`{check: "len(uniq(map(players, .tags.clan))) == 2"}`,
	} {
		p := newPool(t, "team_size: 3, constraints: [{same: clan, within: team}, "+rivals+"]")
		p.tagged("clan", "A", "A", "A", "a", "A", "A", "B", "B", "B")
		matches := p.wait(time.Minute)
		if len(matches) != 1 {
			t.Fatalf("%s: got %v", rivals, matches)
		}
		if clans := valuesOf(matches[0].everyone(), "clan"); !slices.Equal(clans, []string{"a", "a", "a", "b", "b", "b"}) {
			t.Errorf("%s: got %v", rivals, clans)
		}
	}
}

func TestAPairHoldsBothWaysRoundUntilItEnds(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+`team_size: 1, constraints: [{pair: "a.tags.level <= b.tags.level + 5", until: 20s}]`)
	p.tagged("level", 10, 30)
	if m := p.only(t); m.at.Sub(epoch) != 20*time.Second {
		t.Errorf("got %v, want it at 20s", m)
	}
}

func TestEachKeepsASideForThoseWhomItSuits(t *testing.T) {
	t.Parallel()
	p := newPool(t, `sides: [{name: boss, team_size: 1}, {name: raid, team_size: 3}], `+
		`constraints: [{each: "player.tags.level >= 30", within: boss}]`)
	p.tagged("level", 1, 2, 40, 3)
	if m := p.only(t); !slices.Equal(valuesOf(m.teams[0], "level"), []string{"40"}) {
		t.Errorf("got %v", m)
	}
}

func TestACheckSeesRolesAndTeams(t *testing.T) {
	t.Parallel()
	p := newPool(t, `sides: [{name: red}, {name: blue}], roles: [tank, dps], constraints: [`+
		`{check: "all(players, .role != 'tank' || .tags.level > 2)"}, `+
		`{name: b, check: "any(find(teams, .name == 'blue').players, .tags.level == 1)"}, `+
		`{name: c, check: "sum(players, .tags.level) == sum(teams[0].players, .tags.level)", within: team}]`)
	for range 8 {
		for level := 1; level <= 4; level++ {
			p.add(with(player(1500, "fill"), `"tags": {"level": %d}`, level))
		}
		matches := p.drain(time.Minute)
		if m := matches[len(matches)-1]; !slices.Equal(valuesOf(m.teams[1], "level"), []string{"1", "4"}) {
			t.Fatalf("got %v", m)
		}
	}
}
