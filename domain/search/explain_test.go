package search_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
)

func TestExplainSaysWhyInAPlayersWords(t *testing.T) {
	t.Parallel()
	each := func(n int, p domain.Player) (tickets [][]domain.Player) {
		return slices.Repeat([][]domain.Player{{p}}, n)
	}
	tagged := func(tags string) domain.Player { return with(player(1500), `"tags": {%s}`, tags) }
	for _, tc := range []struct {
		name, keys string
		tickets    [][]domain.Player // the first is explained
		reason     domain.Reason
		says       string
		rules      []domain.RuleEffect
	}{
		{"alone", "", each(3, player(1500)), domain.ReasonTooFewPlayers, "Few players near this rating and ping are searching: 3 of the 10 needed.", nil},
		{"no support", "autofill: false, roles: [dps, sup]", each(6, player(1500, "dps")), domain.ReasonMissingRoles, "want to play sup", nil},
		{"a dear autofill", "roles: [dps, sup], patience: 1h", each(6, player(1500, "dps")), domain.ReasonNoFairMatch, "want to play sup", nil},
		{"five duos", "", slices.Repeat([][]domain.Player{party(2, player(1500))}, 5), domain.ReasonPartySizes, "do not add up", nil},
		{
			"a gap", wide + paidUp + "team_size: 2, max_team_gap: 200", append([][]domain.Player{party(2, player(1900))}, each(2, player(1450))...),
			domain.ReasonNoFairMatch, "gap in rating between the teams", []domain.RuleEffect{{Rule: "max_team_gap"}},
		},
		{
			"a gap that is not paid for either", wide + "patience: 1h, team_size: 1, max_team_gap: {steps: {0s: 5, 1m: 500}}", [][]domain.Player{{player(1500)}, {player(1900)}},
			domain.ReasonNoFairMatch, "It eases in 50 seconds.", []domain.RuleEffect{{Rule: "max_team_gap", RelaxesInS: 50}},
		},
		{
			"the rule that shuts most out", "team_size: 3, constraints: [{same: version}, {name: tongue, same: language, until: 45s}]",
			slices.Concat(each(1, tagged(`"version": 1, "language": "de"`)), each(2, tagged(`"version": 2, "language": "de"`)), each(5, tagged(`"version": 1, "language": "fr"`))),
			domain.ReasonBlockedByRule, "(tongue). It eases in 35 seconds.", []domain.RuleEffect{{Rule: "tongue", ShutOut: 5, RelaxesInS: 35}, {Rule: "same version", ShutOut: 2}},
		},
		{
			"no medic", "team_size: 2, constraints: [{name: medics, count: class, is: medic, min: 1, within: team}]", each(8, tagged(`"class": "scout"`)),
			domain.ReasonBlockedByRule, "(medics)", []domain.RuleEffect{{Rule: "medics"}},
		},
		{
			"avoided", "team_size: 1", [][]domain.Player{{with(player(1500), `"id": "me"`)}, {with(player(1500), `"id": "foe", "avoid": ["me"]`)}},
			domain.ReasonBlockedByRule, "may avoid one another", []domain.RuleEffect{{Rule: "avoid", ShutOut: 1}},
		},
		{"no site yet", "sites: [iad], max_ping: {steps: {0s: 50, 1m: 200}}", each(1, with(player(1500), `"pings": {"iad": 90}`)), domain.ReasonNoSite, "ping", nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := newPool(t, tc.keys)
			first := p.add(tc.tickets[0]...)
			for _, players := range tc.tickets[1:] {
				p.add(players...)
			}
			if matches := p.wait(10 * time.Second); len(matches) > 0 {
				t.Fatal(matches)
			}
			e := p.explain(first)
			if e.Reason != tc.reason || !strings.Contains(e.Summary, tc.says) || strings.Contains(e.Summary, "credit") || strings.Contains(e.Summary, "foe") {
				t.Errorf("got %s: %s", e.Reason, e.Summary)
			}
			if diff := cmp.Diff(tc.rules, e.Rules); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestExplainSaysWhenSitesOpen(t *testing.T) {
	t.Parallel()
	p := newPool(t, "sites: [iad, fra, nrt, syd]")
	p.failing = []string{"syd"}
	lone := p.add(with(player(1500), `"pings": {"iad": 20, "fra": 95, "nrt": 300, "syd": 5}`))
	p.wait(10 * time.Second)
	want := []domain.SiteReach{{Site: "syd", PingMS: 5, Failing: true}, {Site: "iad", PingMS: 20, Open: true}, {Site: "fra", PingMS: 95, OpensInS: 20}, {Site: "nrt", PingMS: 300}}
	if diff := cmp.Diff(want, p.explain(lone).Sites); diff != "" {
		t.Error(diff)
	}
}

func TestExplainAccountsForEveryTicketOfAnyGame(t *testing.T) {
	t.Parallel()
	forSeeds(t, 300, func(r *rand.Rand) error {
		return randomGame(r, randomKeys(r, slices.Concat(smallShapes, largeShapes)), 2+r.IntN(19), 4*time.Second).check(func(g game) error {
			p := g.play(g.pool(), 3*time.Second)
			for _, waiting := range slices.Clone(p.waiting) {
				e := p.explain(waiting)
				switch {
				case e.Reason == "" || !strings.HasSuffix(e.Summary, ".") || strings.Contains(e.Summary, " ."):
					return fmt.Errorf("%s is told %s: %q", waiting.ID, e.Reason, e.Summary)
				case e.InReach+e.ShutOutByMMR+e.ShutOutByLatency+e.ShutOutByRules != len(p.waiting)-1:
					return fmt.Errorf("%d others wait beside %+v", len(p.waiting)-1, e)
				case e.Reason == domain.ReasonMissingRoles && len(p.RoleNames()) == 0:
					return errors.New("a queue without roles misses some")
				case e.Reason == domain.ReasonPartySizes && !slices.ContainsFunc(p.waiting, func(t *ticket) bool { return len(t.players) > 1 }):
					return fmt.Errorf("%s is told of parties, and none waits", waiting.ID)
				case slices.Contains(e.UnfilledSeats, ""):
					return errors.New("a role has no name")
				}
			}
			return nil
		})
	})
}
