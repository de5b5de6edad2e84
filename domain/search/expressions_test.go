package search_test

import (
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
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

func TestJoinersKeepEveryExpression(t *testing.T) {
	t.Parallel()
	for _, constraint := range []string{
		`pair: "a.tags.class == 'scout' || b.tags.class != 'scout' || a.tags.class == 'medic'"`,
		`each: "player.tags.class != 'spy'", until: 1h`,
		`check: "any(players, .tags.class == 'medic')"`,
		`check: "count(players, .tags.class == 'spy') == 0", within: team`,
		`check: "any(teams, any(.players, .tags.class == 'medic'))"`,
	} {
		p := newPool(t, paidUp+"team_size: 2, constraints: [{"+constraint+"}]")
		medic := p.tagged("class", "medic", "scout", "scout", "scout")[0]
		offer := p.offer(p.only(t).without(func(s seat) bool { return s.ticket == medic }))
		p.tagged("class", "spy")
		if got := slices.Concat(p.joiners(offer)[0]...); len(got) > 0 {
			t.Errorf("%s: a spy joins", constraint)
		}
		medic = p.tagged("class", "medic")[0]
		if got := slices.Concat(p.joiners(offer)[0]...); len(got) != 1 || got[0].ticket != medic {
			t.Errorf("%s: %d join, and not just the medic", constraint, len(got))
		}
	}
}

func TestACheckOnTheHeadCountGetsASmallerMatch(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+`team_size: 5, min_team_size: 2, constraints: [{check: "len(players) <= 6"}]`)
	p.solos(slices.Repeat([]float64{1500}, 10)...)
	if matches := p.wait(time.Minute); len(matches) != 2 || len(matches[0].everyone()) != 6 {
		t.Errorf("got %v", matches)
	}
}

func TestARangeHoldsTheRatingOfEachSeat(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+wide+"teams: 1, roles: [tank, dps], autofill: false")
	picky := must(p.admit(player(1500, "fill")))
	picky.MMRRange = &domain.MMRRange{Max: new(1550.0)}
	picky.entry = p.worth.Entry(p.Queue, picky.Ticket, picky.entry.Seq, nil)
	p.enqueue(picky)
	p.add(with(player(1600, "tank", "dps"), `"role_mmr": {"tank": 1700, "dps": 1500}`))
	if m := p.only(t); m.teams[0][0].ticket != picky {
		t.Errorf("got %v", m)
	}
}
