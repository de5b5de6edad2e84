package replay

import (
	"maps"
	"slices"

	"github.com/muster/muster/domain"
)

// Traits say which figures have a meaning for some queues.
type Traits struct {
	Rivals  bool // a match can have two teams
	Parties bool // and like teams, with parties in them
	Roles   bool
	Sites   bool
	Short   bool // a match can start with open seats
}

// TraitsOf has each trait that any of the queues has.
func TraitsOf(queues ...*domain.Queue) (t Traits) {
	for _, q := range queues {
		sizes := map[int]int{}
		for _, team := range q.Shape() {
			sizes[team.Seats]++
			t.Parties = t.Parties || sizes[team.Seats] > 1 && min(q.MaxParty, team.Seats) > 1
			t.Short = t.Short || team.MinSize != nil || q.MinTeams != nil
		}
		t.Rivals = t.Rivals || q.Teams > 1
		t.Roles = t.Roles || len(q.RoleNames()) > 0
		t.Sites = t.Sites || len(q.Sites) > 0
	}
	return t
}

func traitsOfAll(rules domain.Rules) Traits {
	return TraitsOf(slices.Collect(maps.Values(rules.Queues))...)
}

// Meaningless names the columns that the harness's tables leave out in print.
func (t Traits) Meaningless() (columns []string) {
	leaveOut := func(lacking bool, names ...string) {
		if lacking {
			columns = append(columns, names...)
		}
	}
	leaveOut(!t.Rivals, "team_gap", "latency_gap_ms")
	leaveOut(!t.Parties, "even_parties_pct")
	leaveOut(!t.Roles, "off_role_pct", "autofill_pct")
	leaveOut(!t.Short, "short_pct", "open_seats")
	leaveOut(!t.Sites, "ping_ms", "extra_ping_ms", "extra_ping_start", "extra_ping_per_second")
	leaveOut(t.Sites, "latency_start", "latency_per_second")
	return columns
}
