package gateway

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
)

func TestAReportIsFilteredAndRefusesWhatItCannotRead(t *testing.T) {
	s := start(t)
	if empty := s.call("GET /v1/report", "").want(http.StatusOK).body; strings.Contains(string(empty), "null") {
		t.Errorf("an empty report is %s", empty)
	}
	s.pair("duel", "a", "b", domain.TicketMatched)
	s.create(solo("brief", "c", 1500))
	s.await("c", domain.TicketTimedOut)
	for query, want := range map[string][3]int{
		"":                                {3, 1, 1},
		"by=day&region=eu":                {3, 1, 1},
		"by=rules_version&queue=DUEL":     {2, 1, 0},
		"region=kr":                       {},
		"until=2020-01-01T00:00:00Z":      {},
		"since=9999-12-31T23:59:59+01:00": {},
		"until=9999-12-31T23:59:59Z":      {3, 1, 1},
	} {
		total := get[domain.Report](s, "/v1/report?"+query).Total
		if got := [3]int{total.Tickets, total.Matches, total.TimedOut}; got != want {
			t.Errorf("%q counts %v, want %v", query, got, want)
		}
	}
	for _, query := range []string{
		"by=week", "since=yesterday", "since=2026-02-01T00:00:00Z&until=2026-01-01T00:00:00Z", "queue=%00", "limit=1",
	} {
		s.call("GET /v1/report?"+query, "").refused(http.StatusUnprocessableEntity, domain.ErrInvalid)
	}
}

func TestAnEarlierVersionOfTheRulesComesBack(t *testing.T) {
	const first = "queues: {duel: {team_size: 1, patience: 5s, constraints: [{same: mode}, {same: build}]}, old/one: {}}"
	const second = "queues: {duel: {team_size: 1, patience: 9s, constraints: [{same: build}]}, new: {}}"
	s := start(t, withRules(first))
	s.call("PUT /v1/rules", second).want(http.StatusOK)

	changes := get[changeList](s, "/dashboard/changes?from=1&to=2").Changes
	got := each(changes, func(c change) [4]string {
		return [4]string{c.Queue, c.Key, c.From[:min(2, len(c.From))], c.To[:min(2, len(c.To))]}
	})
	want := [][4]string{
		{"duel", "constraints[0]", `{"`, ""}, {"duel", "patience", "5s", "9s"}, {"new", "", "", `{"`}, {"old/one", "", `{"`, ""},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%+v: %s", changes, diff)
	}

	for _, format := range []string{"application/json", plainYAML} {
		earlier := s.call("GET /v1/rules?version=1", "", "Accept", format).want(http.StatusOK)
		if version := parse[rulesOutcome](s.call("PUT /v1/rules", string(earlier.body)).body).Version; version != 3 {
			t.Errorf("as %s, version 1 came back as %d", format, version)
		}
	}
	if left := get[changeList](s, "/dashboard/changes?from=1&to=3").Changes; left == nil || len(left) > 0 {
		t.Errorf("version 3 differs from 1 by %#v", left)
	}
	versions := get[versionList](s, "/v1/rules/versions").Versions
	if len(versions) != 3 || versions[0].Version != 3 || !versions[0].At.After(versions[2].At) {
		t.Fatalf("the versions are %+v", versions)
	}
	marks := get[domain.Report](s, "/v1/report").RulesChanges
	if diff := cmp.Diff([]domain.RulesVersion{versions[1], versions[0]}, marks); diff != "" {
		t.Error(diff)
	}
	s.call("GET /v1/rules?version=4", "").refused(http.StatusNotFound, domain.ErrNotFound)
	s.call("GET /v1/rules?version=0", "").refused(http.StatusUnprocessableEntity, domain.ErrInvalid)
}
