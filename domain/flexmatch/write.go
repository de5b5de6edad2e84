package flexmatch

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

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
		if key := pair[0].Value; key == "max_party" || key == "timeout" || key != "teams" && !alike(pair[1], usual[key]) {
			changed.Content = append(changed.Content, pair...)
		}
	}
	text := bytes.NewBufferString(preamble)
	for _, note := range t.notes {
		fmt.Fprintf(text, "# - %s.\n", note)
	}
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(map[string]map[string]*yaml.Node{"queues": {t.name: changed}}), encoder.Close()); err != nil {
		return nil, err
	}
	_, err := domain.ParseRules(text.Bytes())
	return text.Bytes(), err
}

func alike(a, b *yaml.Node) bool {
	return b != nil && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, alike)
}
