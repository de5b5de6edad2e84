package gateway

import (
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestAnUnknownWordIsRefusedWithTheKnownOnes(t *testing.T) {
	s := start(t)
	for path, want := range map[string]string{
		"matches?order=lost":           "id, newest",
		"matches?state=lost":           "accepting, placing, ready, finished, aborted",
		"report?by=lost":               "hour, day, rules_version",
		"tickets/a?wait=1s&while=lost": "searching, accepting, placing, matched, cancelled, timed_out",
	} {
		got := s.call("GET /v1/"+path, "").refused(422, domain.ErrInvalid).Detail
		if !strings.HasSuffix(got, `"lost" is not one of `+want) {
			t.Errorf("%s is told: %s", path, got)
		}
	}
}
