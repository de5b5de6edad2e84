package domain_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestTheRulesReferenceHasEveryKeyAndAWorkingExample(t *testing.T) {
	page, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	rules, err := domain.ParseRules(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1])
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	if err := rules.WriteYAML(&printed); err != nil {
		t.Fatal(err)
	}
	for _, key := range regexp.MustCompile(`(\w+):`).FindAllStringSubmatch(printed.String(), -1) {
		if !regexp.MustCompile("[` {]" + key[1] + "[`:]|(?m)^" + key[1] + ":").Match(page) {
			t.Errorf("docs/rules.md lacks %s", key[1])
		}
	}
}
