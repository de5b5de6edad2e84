package gateway

import (
	"encoding/binary"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/muster/muster/domain"
)

func TestRulesAreReplacedUnderTheirVersion(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 1500))
	first := s.call("GET /v1/rules", "").want(200).header.Get("ETag")
	const next = "queues:\n  checked: {team_size: 1, max_party: 1, open: false}\n"
	if dry := parse[rulesOutcome](s.call("PUT /v1/rules?dry_run=true", next).want(200).body); dry.Ending != 1 || etag(dry.Version)[0] != first {
		t.Errorf("got %+v at version %s", dry, first)
	}
	s.await("a", domain.TicketSearching)
	for _, bad := range []string{"", "{}", "queues: {duel: {tick: 0s}}"} {
		s.call("PUT /v1/rules", bad).refused(422, domain.ErrInvalid)
	}
	for body, hinted := range map[string]bool{
		"queues:  duel:    team_size: 1": true, "# rules.yamlqueues:  duel: {}": true, "queues: {duel: {teams: 0}}": false,
	} {
		p := s.call("PUT /v1/rules", body).refused(422, domain.ErrInvalid)
		if strings.Contains(p.Detail, "--data-binary") != hinted {
			t.Errorf("%s: got %s", body, p.Detail)
		}
	}
	s.call("PUT /v1/rules?dry_run=maybe", next).refused(422, domain.ErrInvalid)
	s.call("PUT /v1/rules", next+strings.Repeat("#", 1<<20)).refused(413, domain.ErrTooLarge)

	second := s.call("PUT /v1/rules", next+strings.Repeat("#", 1<<19), "If-Match", first).want(200).header.Get("ETag")
	for _, stale := range []string{first, "junk"} {
		s.call("PUT /v1/rules", testRules, "If-Match", stale).refused(412, domain.ErrStaleRules)
	}
	if got := s.call("GET /v1/rules", "").header.Get("ETag"); got != second || got == first {
		t.Errorf("the version went from %s to %s, and is %s", first, second, got)
	}
	s.await("a", domain.TicketCancelled)
	s.call("POST /v1/tickets", solo("checked", "b", 1500)).refused(503, domain.ErrQueueClosed)
}

func TestIfMatchTakesAList(t *testing.T) {
	s := start(t)
	s.call("PUT /v1/rules", "queues: {duel: {team_size: 1}}").want(200)
	for list, status := range map[string]int{
		`"1", "2"`: 200, `W/"2","7"`: 200, `"other", , "2"`: 200, `*`: 200, `"1", "3"`: 412, `"other", "0"`: 412,
	} {
		s.call("PUT /v1/rules?dry_run=true", testRules, "If-Match", list).want(status)
	}
	twoLines := s.request("PUT /v1/rules", testRules, "If-Match", `"1"`)
	twoLines.Header.Add("If-Match", `"2"`)
	s.do(twoLines).want(200)
	s.call("PUT /v1/rules", testRules, "If-Match", `"1", "2"`).refused(412, domain.ErrStaleRules)
}

func TestAReloadFollowsOnlyASoundFileThatHasChanged(t *testing.T) {
	s := start(t)
	s.call("PUT /v1/rules", "queues: {put: {}}").want(200)
	for _, step := range []struct{ file, want string }{
		{testRules, "[put]"},
		{"# The same rules\n" + testRules, "[put]"},
		{"", "[put]"},
		{"# Our queues\n", "[put]"},
		{"queues:\n", "[put]"},
		{"queues: {edited: {}}", "[edited]"},
	} {
		s.gateway.ReloadRules(t.Context(), func() (domain.Rules, error) { return domain.ParseRules([]byte(step.file)) })
		if got := fmt.Sprint(s.gateway.engine.Rules().Names()); got != step.want {
			t.Errorf("after a reload of %q the queues are %s, want %s", step.file, got, step.want)
		}
	}
	if refusals := strings.Count(s.log.String(), "keeping the old rules"); refusals != 3 {
		t.Errorf("%d of the 3 files without a queue were logged as bad", refusals)
	}
}

func TestTheRulesComeBackAsTheyWentInEitherForm(t *testing.T) {
	s := start(t, withRules(`queues:
  "1": {team_size: 2, max_team_gap: {steps: {0s: 20, 15s: 50, 100s: 70, 2m: 1e6}}, tags: {a: "1", b: 1, c: [x], d: "2026-01-01"}, sites: ["*"]}
  hunt: {sides: [{name: "no", roles: [a, a]}, {name: b, team_size: 1}], constraints: [{near: level, max: 5, until: 1m}]}
`))
	asYAML := func() string { return string(s.call("GET /v1/rules", "", "Accept", plainYAML).want(200).body) }
	want := asYAML()
	for _, text := range []string{want, string(s.call("GET /v1/rules", "").want(200).body)} {
		if s.call("PUT /v1/rules", text).want(200); asYAML() != want {
			t.Errorf("%s came back as %s", text, asYAML())
		}
	}
}

func TestRatingsGoInByTheThousandAndComeOutRanked(t *testing.T) {
	s := start(t)
	var ratings []string
	for i := range 1001 {
		ratings = append(ratings, fmt.Sprintf(`{"id":"%0128d","mmr":%d,"games":%d}`, i, 3000-i, i))
	}
	body := func(ratings ...string) string { return `{"ratings":[` + strings.Join(ratings, ",") + `]}` }
	s.call("POST /v1/pools/old/ratings", body(ratings...)).refused(422, domain.ErrInvalid)
	if p := s.call("POST /v1/pools/old/ratings", body(ratings[0], `{"id":"x"}`)).refused(422, domain.ErrInvalid); p.Field != "ratings[1].mmr" {
		t.Errorf("got %+v", p)
	}
	s.call("POST /v1/pools/old/ratings", body(ratings[:1000]...)).want(200)
	first := get[ratingPage](s, "/v1/pools/old/ratings?limit=2&min_games=0")
	for query, want := range map[string]float64{
		"limit=2&after=" + url.QueryEscape(first.Next): 2993, "min_games=10": 2990, fmt.Sprintf("limit=3&around=%0128d", 500): 2501, "order=id": 3000,
	} {
		if page := get[ratingPage](s, "/v1/pools/old/ratings?"+query); page.Ratings[0].MMR != want {
			t.Errorf("%s starts with %+v, want %v", query, page.Ratings[0], want)
		}
	}
	s.call("GET /v1/pools/old/ratings?order=mmr", "").refused(422, domain.ErrInvalid)
	s.call("DELETE /v1/pools/duel", "").refused(409, domain.ErrWrongState)
	listed := func() bool { return strings.Contains(string(s.call("GET /v1/pools", "").want(200).body), `"old"`) }
	if was := listed(); s.call("DELETE /v1/pools/old", "").status != 200 || !was || listed() {
		t.Error("the pool was not listed, or is not deleted")
	}
}

func TestMatchesAreFoundAndTheirResultsReplaced(t *testing.T) {
	s := start(t)
	early, late := s.pair("duel", "a", "b", domain.TicketMatched), s.pair("duel", "c", "d", domain.TicketMatched)
	s.call("PUT /v1/matches/"+early+"/result", `{"winner":0}`).refused(409, domain.ErrWrongState)
	s.call("POST /v1/matches/"+early+"/result", `{"ranks":[1,2]}`).want(200)
	s.call("PUT /v1/matches/"+early+"/result", `{"ranks":[2,1]}`).want(200)
	if m := get[domain.Match](s, "/v1/matches/"+early); get[domain.Profile](s, "/v1/players/"+m.Teams[0].Players[0].ID).Ratings["duel"].MMR != 1484 || len(m.Changes) != 2 {
		t.Errorf("got %+v", m)
	}
	at := get[domain.Match](s, "/v1/matches/"+late).MatchedAt.In(time.FixedZone("", 3600)).Format(time.RFC3339Nano)
	for query, want := range map[string]string{"player=pa": early, "since=" + at: late, "until=" + at: early, "order=newest&limit=1": late} {
		if page := get[matchPage](s, "/v1/matches?"+query); len(page.Matches) != 1 || page.Matches[0].ID != want {
			t.Errorf("%s finds %+v, want %s", query, page, want)
		}
	}
	s.call("GET /v1/matches?since=yesterday", "").refused(422, domain.ErrInvalid)
}

func TestABodyWithoutQueuesDoesNotBringBackTheBuiltInRules(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 1500))
	for _, empty := range []string{"queues:\n", "queues: {}", `{"queues": null}`, "# Our queues\n", "queues:\n# duel: {team_size: 1}\n"} {
		s.call("PUT /v1/rules", empty).refused(422, domain.ErrInvalid)
	}
	s.await("a", domain.TicketSearching)
}

func TestRulesMayBePutInUTF16(t *testing.T) {
	body := must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeffQueues: {duel: {team_size: 1}}\r\n"))))
	start(t).call("PUT /v1/rules", string(body)).want(200)
}
