package flexmatch_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/flexmatch"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func imported(t *testing.T, ruleSet []byte, mmr string) domain.Rules {
	t.Helper()
	text, _, err := flexmatch.Import(ruleSet, flexmatch.Options{MMR: mmr})
	if err != nil {
		t.Fatal(err)
	}
	rules, warnings, err := domain.ReadRules(text)
	if err != nil || warnings != nil {
		t.Fatalf("%s%v %v", text, warnings, err)
	}
	return rules
}

func play(t *testing.T, rules domain.Rules, arrivals []domain.Arrival, length time.Duration) []*domain.Match {
	t.Helper()
	engine, err := actors.StartVirtual(t.Context(), actors.Options{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	report, err := engine.Advance(t.Context(), start.Add(length), arrivals)
	if err != nil {
		t.Fatal(err)
	}
	return report.Matches
}

// crowd returns tickets with random attributes, and those by player. Pings are attributes named after their sites.
func crowd(seed uint64, mmr string) (arrivals []domain.Arrival, attributes map[string]map[string]value) {
	random, at := rand.New(rand.NewPCG(seed, 0)), start
	attributes = map[string]map[string]value{}
	some := func(n int, from ...string) []string {
		random.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
		return from[:n]
	}
	for i := range 120 {
		at = at.Add(time.Duration(random.ExpFloat64()*700) * time.Millisecond)
		a := domain.Arrival{QueuedAt: at, TicketRequest: domain.TicketRequest{ID: fmt.Sprint("t", i), Region: "EU"}}
		for range []int{1, 1, 1, 1, 1, 1, 2, 3}[random.IntN(8)] {
			n := len(attributes)
			p := domain.Player{ID: fmt.Sprint("p", n), LatencyMS: 1 + 900*random.Float64(), Tags: map[string]domain.Tag{
				"skill":   {Number: new(float64(1000 + random.IntN(500)))},
				"beast":   {Number: new(float64(random.IntN(4) / 3))},
				"build":   {Values: some(1, "7b", "7b", "7b", "7B")},
				"hero":    {Values: some(1, "ox", "eel", "moth", "crow")},
				"modes":   {Values: some(1+random.IntN(2), "ctf", "heist", "race"), List: true},
				"blocked": {Values: []string{fmt.Sprint("p", n+2), fmt.Sprint("p", n+3)}, List: true},
			}, Pings: map[string]float64{"iad": float64(10 + random.IntN(90)), "fra": float64(10 + random.IntN(90))}}
			own := map[string]value{"iad": {number: p.Pings["iad"]}, "fra": {number: p.Pings["fra"]}}
			for name, tag := range p.Tags {
				switch {
				case tag.Number != nil:
					own[name] = value{number: *tag.Number}
				case tag.List:
					own[name] = listOf(tag.Values, func(text string) value { return value{text: text} })
				default:
					own[name] = value{text: tag.Values[0]}
				}
			}
			p.MMR = p.Tags[mmr].Number
			delete(p.Tags, mmr)
			a.Players, attributes[p.ID] = append(a.Players, p), own
		}
		arrivals = append(arrivals, a)
	}
	return arrivals, attributes
}

func TestImportedRulesMakeOnlyMatchesThatTheirSourceAllows(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.json")
	for _, file := range files {
		for _, mmr := range []string{"", "skill"} {
			t.Run(filepath.Base(file)+" "+mmr, func(t *testing.T) {
				t.Parallel()
				text, _ := os.ReadFile(file)
				var judge trial
				if err := json.Unmarshal(text, &judge.source); err != nil {
					t.Fatal(err)
				}
				rules := imported(t, text, mmr)
				var arrivals []domain.Arrival
				arrivals, judge.attributes = crowd(1, mmr)
				breaches := func() (all []string, matches int) {
					for _, judge.match = range play(t, rules, arrivals, 2*time.Minute) {
						if matches++; judge.breach() != "" {
							all = append(all, judge.breach())
						}
					}
					return all, matches
				}
				if broken, matches := breaches(); len(broken) > 0 || matches < 8 {
					t.Errorf("%d matches broke %q", matches, broken)
				}

				// The evaluator can tell: without the imported limits, each rule is broken.
				q := rules.Queues["imported"]
				q.Constraints, q.MaxTeamGap, q.MaxSizeGap, q.Avoid.Tag = nil, nil, nil, ""
				q.MMRWindow, q.MaxPing = domain.Fixed(domain.MaxMMR), domain.Fixed(domain.MaxLatencyMS)
				q.Credit.GapUnit, q.Credit.MMRUnit = 1e9, 1e9
				q.Sides[0].MinTeamSize = new(domain.Fixed(1))
				if len(q.Sites) > 0 {
					q.Sites = []string{"iad"}
				}
				loose := play(t, rules, arrivals, 2*time.Minute)
				for _, r := range judge.Rules {
					if !slices.ContainsFunc(loose, func(m *domain.Match) bool { judge.match = m; return !judge.keeps(r) }) {
						t.Errorf("nothing broke %s", r.Name)
					}
				}
			})
		}
	}
}

func TestAnImportAddsNoLimitOfItsOwn(t *testing.T) {
	rules := imported(t, []byte(`{"playerAttributes": [{"name": "skill", "type": "number"}],
		"teams": [{"name": "side", "minPlayers": 3, "maxPlayers": 3, "quantity": 2}]}`), "skill")
	ticket := func(mmr, latency float64, ids ...string) domain.Arrival {
		a := domain.Arrival{QueuedAt: start, TicketRequest: domain.TicketRequest{ID: ids[0], Region: "EU"}}
		for _, id := range ids {
			a.Players = append(a.Players, domain.Player{ID: id, MMR: &mmr, LatencyMS: latency})
		}
		return a
	}
	unlike := []domain.Arrival{ticket(5000, 0, "a", "b", "c"), ticket(0, 1000, "d"), ticket(0, 1000, "e"), ticket(0, 1000, "f")}
	if matches := play(t, rules, unlike, 2*time.Second); len(matches) != 1 {
		t.Errorf("got %d matches", len(matches))
	}
}
