package flexmatch

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"go.yaml.in/yaml/v3"
)

const preamble = `# Imported from a FlexMatch rule set. As there, any legal match starts at once:
# raise patience, to 12s say, to trade waiting for closer matches.
# A rule set does not say when a ticket times out: set timeout as your configuration did.
`

// write prints the keys that differ from their defaults.
func (t *translation) write() ([]byte, error) {
	var all, defaults yaml.Node
	if err := errors.Join(all.Encode(t.queue), defaults.Encode(domain.DefaultQueue())); err != nil {
		return nil, err
	}
	usual := map[string]*yaml.Node{}
	for pair := range slices.Chunk(defaults.Content, 2) {
		usual[pair[0].Value] = pair[1]
	}
	changed := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(all.Content, 2) {
		key := pair[0].Value
		alwaysShown := key == "max_party" || key == "timeout"
		if alwaysShown || key != "teams" && !alike(pair[1], usual[key]) {
			changed.Content = append(changed.Content, pair...)
		}
	}
	unfold(changed)
	text := bytes.NewBufferString(preamble)
	for _, note := range t.notes {
		fmt.Fprintf(text, "# - %s.\n", note)
	}
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	file := map[string]map[string]*yaml.Node{"queues": {t.name: changed}}
	if err := errors.Join(encoder.Encode(file), encoder.Close()); err != nil {
		return nil, err
	}
	_, err := domain.ParseRules(text.Bytes())
	return text.Bytes(), err
}

// unfold gives each key of a constraint with an expression a line.
func unfold(node *yaml.Node) {
	for _, child := range node.Content {
		unfold(child)
	}
	if node.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if key.Value != "check" && key.Value != "pair" || node.Content[0].Value != "name" {
			continue
		}
		node.Style = 0
		if strings.Contains(value.Value, "\n") {
			value.Style = yaml.LiteralStyle
		}
	}
}

func alike(a, b *yaml.Node) bool {
	return b != nil && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, alike)
}
