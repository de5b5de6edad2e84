package manual

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/muster/muster/domain"
)

// A key is one of a queue's, with its value in the default queue.
type key struct {
	value reflect.Value
	tag   reflect.StructTag
}

// keysOf adds the keys in a value by their paths, as the page spells them.
func keysOf(keys map[string]key, path string, k key) {
	t := k.value.Type()
	switch {
	case t == reflect.TypeFor[domain.Schedule]():
		keys[path] = k
	case t.Kind() == reflect.Struct:
		for field, value := range k.value.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" {
				keysOf(keys, strings.TrimPrefix(path+"."+name, "."), key{value, field.Tag})
			}
		}
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		keysOf(keys, path+"[]", key{value: reflect.Zero(t.Elem())})
	case t == reflect.TypeFor[map[string]domain.Range]():
		keysOf(keys, path+".REGION", key{value: reflect.ValueOf(domain.BandRules{}.Range(""))})
	default:
		keys[path] = k
	}
}

func queueKeys() map[string]key {
	keys := map[string]key{}
	keysOf(keys, "", key{value: reflect.ValueOf(*domain.DefaultQueue())})
	return keys
}

// takes returns what the page must say that a key takes, or nothing if the code's checks cannot tell.
func (k key) takes() string {
	if limits, ok := k.tag.Lookup("range"); ok {
		return strings.Replace(limits, ",", " to ", 1)
	}
	if words, ok := k.tag.Lookup("oneof"); ok {
		return "`" + strings.ReplaceAll(words, ",", "`, `") + "`"
	}
	switch k.value.Interface().(type) {
	case domain.Schedule, *domain.Schedule:
		return "a schedule"
	case bool, *bool:
		return "true or false"
	}
	return ""
}

func TestTheKeysOfTheRulesAreListedWithWhatTheyTake(t *testing.T) {
	keys := queueKeys()
	rules := readPage(t, "rules.md")
	var listed []string
	for _, r := range rules.rows("key") {
		path := strings.Trim(r["key"], "`")
		if r["takes"] == "weights" {
			for _, weight := range captures(`(\w+):`, r["default"]) {
				listed = append(listed, path+"."+weight)
			}
			continue
		}
		listed = append(listed, path)
		if k, ok := keys[path]; ok && k.takes() != "" && k.takes() != r["takes"] {
			t.Errorf("rules.md says that %s takes %s, but it takes %s", path, r["takes"], k.takes())
		}
	}
	rules.agree(t, listed, slices.Sorted(maps.Keys(keys)))
}

// parseQueue reads a queue that has one key.
func parseQueue(t *testing.T, path, value string) *domain.Queue {
	t.Helper()
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		value = "{" + name + ": " + value + "}"
	}
	rules, err := domain.ParseRules([]byte("queues: {ranked: " + value + "}"))
	if err != nil {
		t.Fatalf("%s: %v", value, err)
	}
	return rules.Queues["ranked"]
}

// A default in code must change nothing when it is written out. One in words must be a key that is not set.
func TestTheDefaultsOfTheRulesAreRight(t *testing.T) {
	keys := queueKeys()
	for _, r := range readPage(t, "rules.md").rows("key") {
		path := strings.Trim(r["key"], "`")
		if strings.Contains(path, "[]") {
			continue // an item of a list has no defaults of its own, and leaves them to what reads it
		}
		value, isCode := strings.CutPrefix(r["default"], "`")
		if !isCode {
			if k, ok := keys[path]; ok && !k.value.IsZero() {
				t.Errorf("rules.md does not give the default of %s, which is %v", path, k.value)
			}
			continue
		}
		got := parseQueue(t, path, strings.TrimSuffix(value, "`"))
		want := domain.DefaultRules().Queues["ranked"]
		if strings.HasPrefix(path, "bands.ranges.") {
			want = parseQueue(t, "bands.ranges.REGION", "{}")
		}
		// A pool's model is settled later, and writing any of a model's constants settles it now.
		options := cmp.Options{cmpopts.EquateEmpty(), cmpopts.EquateApprox(1e-4, 0), cmpopts.IgnoreFields(*want, "Rating")}
		if diff := cmp.Diff(want, got, options); diff != "" {
			t.Errorf("rules.md has the wrong default for %s (-code +page):\n%s", path, diff)
		}
	}
}

func TestTheExamplesOfRulesLoadWithNoWarning(t *testing.T) {
	examples := readPage(t, "rules.md").yamlBlocks()
	if len(examples) == 0 {
		t.Fatal("rules.md has no example")
	}
	for _, example := range examples {
		if _, warnings, err := domain.ReadRules([]byte(example)); err != nil || warnings != nil {
			t.Errorf("%s: %v %v", example, warnings, err)
		}
	}
}

func TestTheFunctionsOfExpressionsAreListed(t *testing.T) {
	code := source(t, "domain/internal/expression/*.go")
	functions := strings.Fields(strings.Join(captures("var functions = strings.Fields\\(`([^`]+)`", code), " "))
	section := readPage(t, "rules.md").section(t, "Functions")
	section.agree(t, section.listed("functions"), functions)
}
