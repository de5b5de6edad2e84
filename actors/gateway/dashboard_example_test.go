package gateway

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
			if got := examples(name, q, nil, nil); len(got) != q.MaxParty {
				t.Errorf("%s has %d examples for parties of up to %d: %+v", name, len(got), q.MaxParty, got)
			}
		}
	}
}

func TestTheFormsExamplesTakeAfterRealPlayers(t *testing.T) {
	const file = "queues: {q: {team_size: 3, max_party: 3, constraints: [{same: version}, {distinct: hero}]}}"
	model := func(version, hero string) domain.Seat {
		return domain.Seat{Tags: map[string]domain.Tag{"version": {Values: []string{version}}, "hero": {Values: []string{hero}}}}
	}
	models := []domain.Seat{model("2.4", "bard"), model("2.3", "mage"), model("2.4", "bard"), model("2.4", "monk")}
	var heroes []string
	for _, ticket := range examples("q", must(domain.ParseRules([]byte(file))).Queues["q"], nil, models) {
		heroes = append(heroes, fmt.Sprint(each(ticket.Players, func(p domain.Player) string { return p.Tags["hero"].Values[0] })))
	}
	if want := []string{"[bard]", "[bard monk]", "[a1 a2 a3]"}; !slices.Equal(heroes, want) {
		t.Errorf("got %v, want %v", heroes, want)
	}
}
