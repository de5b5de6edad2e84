package domain_test

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestTheRulesReferenceHasEveryKeyAndWorkingExamples(t *testing.T) {
	page, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1) {
		if _, warnings, err := domain.ReadRules(example[1]); err != nil || warnings != nil {
			t.Errorf("%s: %v %v", example[1], warnings, err)
		}
	}
	var walk func(reflect.Type)
	walk = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			walk(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" {
					if walk(field.Type); !regexp.MustCompile("[` {]" + key + "[`:,}]|(?m)^" + key + ":").Match(page) {
						t.Errorf("docs/rules.md lacks %s", key)
					}
				}
			}
		}
	}
	walk(reflect.TypeFor[domain.Rules]())
}
