//go:build unix

package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
)

func TestAReportIsPrintedFromARestoredBackup(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules).start()
	s.create("duel", "a", 1540)
	s.create("duel", "b", 1500)
	ask[struct{}](s, 200, "POST /v1/matches/"+s.await("a", domain.TicketMatched).MatchID+"/result", `{"winner":0}`)
	ask[struct{}](s, 200, "PUT /v1/rules", strings.Replace(duelRules, "10ms", "20ms", 1))
	want := ask[domain.Report](s, 200, "GET /v1/report?by=rules_version", "")
	s.wantExit(0, "copied", "backup", "copy")
	s.kill()
	s.start("--data", "copy")
	report := func(flags ...string) string {
		out, err := s.command(append([]string{"report", "--url", s.url}, flags...)...).Output()
		s.check(err)
		return string(out)
	}

	var got domain.Report
	s.check(json.Unmarshal([]byte(report("--json", "--by", "rules_version", "--since", "7d")), &got))
	if diff := cmp.Diff(want, got); diff != "" || got.Total.Results != 1 || len(got.RulesChanges) != 1 {
		t.Errorf("got %+v: %s", got, diff)
	}
	rows, err := csv.NewReader(strings.NewReader(report("--csv", "--by", "rules_version"))).ReadAll()
	if err != nil || len(rows) != 2 || rows[1][slices.Index(rows[0], "team_gap")] != "40" {
		t.Errorf("the CSV has %q: %v", rows, err)
	}
	if text := report("--out", "plots"); !strings.Contains(text, "wait_p90_s") {
		t.Errorf("it printed %s", text)
	}
	for _, name := range []string{"index.html", "rows.csv", "waits.png", "quality.png", "calibration.png"} {
		_, err := os.Stat(filepath.Join(s.dir, "plots", name))
		s.check(err)
	}
	s.wantExit(0, "counted nothing", "report", "--url", s.url, "--until", "2020-01-01", "--out", "none")
	s.wantExit(2, "rules_version", "report", "--url", s.url, "--by", "week")
	s.wantExit(2, "--since needs a time", "report", "--url", s.url, "--since", "yesterday")
	s.wantExit(2, "only one", "report", "--url", s.url, "--json", "--csv")
	s.wantExit(0, "counted nothing", "report", "--url", s.url, "--until", "1d")
	s.wantExit(0, "wait_p90_s", "report", "--url", s.url, "--since", "24h")
	s.env = append(s.env, "MUSTER_API_KEY=another")
	s.wantExit(2, "does not know the key", "report", "--url", s.url)
	s.env = append(s.env, "MUSTER_API_KEY=")
	s.wantExit(2, "wants one of its keys", "report", "--url", s.url)
}
