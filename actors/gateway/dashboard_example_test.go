package gateway

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/muster/muster/domain"
)

func TestTheFormHasATicketOfEverySizeForAnyRules(t *testing.T) {
	files := []string{`queues:
  anywhere: {sites: ["*"], max_ping: 10, team_size: 2}
  narrow: {regions: [kr], bands: {ranges: {kr: {min_mmr: 2000, min_latency_ms: 50}}}, autofill: false}
  hunt: {max_party: 4, autofill: false, sides: [{name: monster, roles: [monster]}, {name: hunters, roles: [a, b, b, c]}]}
  tagged:
    team_size: 3
    max_party: 3
    tags: {hero: h, class: scout}
    constraints:
      - {same: version}
      - {overlap: modes, min: 2}
      - {distinct: hero}
      - {distinct: level}
      - {near: level, max: 9}
      - {name: medics, count: class, is: medic, min: 1, max: 1, within: team}
      - {name: snipers, count: class, is: sniper, max: 1}
`}
	for _, path := range must(filepath.Glob("../../docs/sample/*.yaml")) {
		files = append(files, string(must(os.ReadFile(path))))
	}
	for _, text := range files {
		for name, q := range must(domain.ParseRules([]byte(text))).Queues {
			if got := examples(name, q, nil); len(got) != q.MaxParty {
				t.Errorf("%s has %d examples for parties of up to %d: %+v", name, len(got), q.MaxParty, got)
			}
		}
	}
}
