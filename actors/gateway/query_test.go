package gateway

import (
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

// TestEveryRouteRefusesAParameterThatItDoesNotTake walks the description, so that a new route is covered too.
func TestEveryRouteRefusesAParameterThatItDoesNotTake(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 1500))
	for path := range s.gateway.spec.Paths {
		for _, method := range []string{"GET ", "POST ", "PUT ", "DELETE "} {
			line := method + strings.NewReplacer("{id}", "a", "{", "", "}", "").Replace(path)
			if !strings.HasPrefix(path, "/v1/") || s.operation(s.request(line, "")) == nil {
				continue
			}
			if p := s.call(line+"?typo=1", "{}").refused(422, domain.ErrInvalid); p.Field != "typo" {
				t.Errorf("%s: got %+v", line, p)
			}
		}
	}
	s.await("a", domain.TicketSearching)
	s.call("GET /healthz?from=monitor", "").want(200)
}

func TestAMistypedDryRunChangesNoRules(t *testing.T) {
	s := start(t)
	for query, says := range map[string]string{
		"dryrun=true":                "which takes dry_run",
		"Dry_Run=true":               "which takes dry_run",
		"If-Match=1":                 "which takes dry_run",
		"dry_run=false&dry_run=true": "give it once",
		"dry_run=true;":              "cannot be read",
		"dry_run=true%":              "cannot be read",
	} {
		p := s.call("PUT /v1/rules?"+query, "queues: {other: {}}").refused(422, domain.ErrInvalid)
		if !strings.Contains(p.Detail, says) {
			t.Errorf("%s: got %q, want %q in it", query, p.Detail, says)
		}
	}
	if _, version := s.gateway.engine.VersionedRules(); version != 1 {
		t.Errorf("the rules are at version %d", version)
	}
}
