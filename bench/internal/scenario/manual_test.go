package scenario

import (
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestTheManualsFirstScenarioHasTheDefaults(t *testing.T) {
	page, err := os.ReadFile("../../../docs/harness.md")
	if err != nil {
		t.Fatal(err)
	}
	shown, err := Parse(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1])
	if err != nil {
		t.Fatal(err)
	}
	defaults, err := Parse([]byte("players: 1000"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(defaults.Scenario, shown.Scenario, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-code +page:\n%s", diff)
	}
}
