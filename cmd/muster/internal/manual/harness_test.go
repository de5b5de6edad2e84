package manual

import (
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/bench/harness"
	"go.yaml.in/yaml/v3"
)

// promised returns what a pattern captures of the public surface, which a test of its own holds to the code.
func promised(t *testing.T, pattern string) []string {
	return captures("(?m)^"+pattern, read(t, ".ci/surface.txt"))
}

func TestTheBuiltInScenariosAreListed(t *testing.T) {
	page := readPage(t, "harness.md")
	page.agree(t, page.listed("scenario"), harness.Scenarios())
}

func TestTheColumnsOfAReportAreListed(t *testing.T) {
	for heading, table := range map[string]string{"Columns about players": "players", "Columns about matches": "matches"} {
		columns := slices.DeleteFunc(promised(t, "table "+table+`\.(\w+)`), func(c string) bool { return c == "rules" })
		section := readPage(t, "harness.md").section(t, heading)
		section.agree(t, section.listed("column"), columns)
	}
}

func TestTheFiguresOfABudgetAreListed(t *testing.T) {
	figures := captures(`\{"([a-z0-9 ]+)", "[a-z%]+", func`, source(t, "bench/internal/tune/*.go"))
	section := readPage(t, "harness.md").section(t, "Budgets")
	section.agree(t, section.listed("figures"), figures)
}

// An example cannot have a key that the code lacks, since it would not load.
func TestTheExamplesOfScenariosLoadAndShowEveryKey(t *testing.T) {
	var examples []*yaml.Node
	for _, text := range readPage(t, "harness.md").yamlBlocks() {
		if _, err := harness.ReadScenario("example", strings.NewReader(text)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
		var document yaml.Node
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		examples = append(examples, document.Content[0])
	}
	for _, path := range promised(t, `scenario (\S+)`) {
		steps := strings.Split(strings.ReplaceAll(path, "[]", ".*"), ".")
		if !slices.ContainsFunc(examples, func(example *yaml.Node) bool { return shows(example, steps) }) {
			t.Errorf("no example in harness.md has the key %s", path)
		}
	}
}

// shows reports whether some YAML has a path of keys, in which * is any key or item.
func shows(node *yaml.Node, path []string) bool {
	if len(path) == 0 || slices.Equal(path, []string{"*"}) {
		return true
	}
	for i, child := range node.Content {
		named := node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == path[0]
		if (named || path[0] == "*") && shows(child, path[1:]) {
			return true
		}
	}
	return false
}
