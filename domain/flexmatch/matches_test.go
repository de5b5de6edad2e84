package flexmatch_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/flexmatch"
)

var (
	start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	sites = []string{"iad", "fra"}
)

func imported(t *testing.T, ruleSet []byte, mmr string) domain.Rules {
	t.Helper()
	text, _, err := flexmatch.Import(ruleSet, flexmatch.Options{MMR: mmr})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s", text)
		}
	})
	rules, warnings, err := domain.ReadRules(text)
	if err != nil || warnings != nil {
		t.Fatal(warnings, err)
	}
	return rules
}

func play(t *testing.T, rules domain.Rules, arrivals []domain.Arrival, length time.Duration) []*domain.Match {
	t.Helper()
	engine, err := actors.StartVirtual(t.Context(), actors.Options{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	report, err := engine.Advance(t.Context(), start.Add(length), arrivals)
	if err := errors.Join(err, engine.Close()); err != nil {
		t.Fatal(err)
	}
	return report.Matches
}

// A crowd makes up tickets for a rule set, and remembers their players for the evaluator.
type crowd struct {
	source
	random *rand.Rand
	// mmr is the attribute that its tickets give as that.
	mmr     string
	players map[string]player
}

func (c *crowd) some(n int, from ...string) []string {
	c.random.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
	return from[:n]
}

func (c *crowd) number(from, to int) domain.Tag {
	return domain.Tag{Number: new(float64(from + c.random.IntN(to-from+1)))}
}

// ticket has a party of up to so many.
func (c *crowd) ticket(most int, region string, at time.Time) domain.Arrival {
	id := fmt.Sprint("t", len(c.players))
	a := domain.Arrival{QueuedAt: at, TicketRequest: domain.TicketRequest{ID: id, Region: region}}
	for range min([]int{1, 1, 1, 1, 2, 2, 3}[c.random.IntN(7)], most) {
		a.Players = append(a.Players, c.player(id))
	}
	return a
}

func (c *crowd) player(ticket string) domain.Player {
	n := len(c.players)
	earlier, later := n-1-c.random.IntN(9), n+1+c.random.IntN(9)
	p := domain.Player{ID: fmt.Sprint("p", n), LatencyMS: 1 + 900*c.random.Float64(), Pings: map[string]float64{}}
	p.Tags = map[string]domain.Tag{
		"skill":    c.number(1000, 1500),
		"wish":     {Number: new(float64(1100 + 50*c.random.IntN(6)))},
		"is-beast": c.number(0, 1),
		"build":    {Values: c.some(1, "7b", "7b", "7B")},
		"hero":     {Values: c.some(1, "ox", "eel", "moth", "crow", "yak")},
		"modes":    {Values: c.some(1+c.random.IntN(2), "ctf", "heist", "race"), List: true},
		"likes":    {Values: c.some(2, "ctf", "heist", "race"), List: true},
		"blocked":  {Values: []string{fmt.Sprint("p", later), fmt.Sprint("p", earlier)}, List: true},
	}
	known := player{p.ID, ticket, map[string]value{}}
	for name, tag := range p.Tags {
		switch {
		case tag.Number != nil:
			known.attributes[name] = value{number: *tag.Number}
		case tag.List:
			known.attributes[name] = textsOf(tag.Values)
		default:
			known.attributes[name] = value{text: tag.Values[0]}
		}
	}
	for _, site := range sites {
		p.Pings[site] = *c.number(10, 100).Number
		known.attributes[site] = value{number: p.Pings[site]}
	}
	c.players[p.ID] = known
	p.MMR = p.Tags[c.mmr].Number
	delete(p.Tags, c.mmr)
	return p
}

// emptyTeams returns every team of the rule set.
func (c *crowd) emptyTeams() (teams []team) {
	for _, side := range c.Teams {
		for n := range int(side.Quantity) {
			teams = append(teams, team{side: side.Name, number: n + 1})
		}
	}
	return teams
}

func (c *crowd) trialOf(m *domain.Match) trial {
	t := trial{source: c.source, teams: c.emptyTeams(), site: m.Site}
	var waits []float64
	for _, made := range m.Teams {
		i := slices.IndexFunc(t.teams, func(one team) bool {
			named := made.Name == one.side || made.Name == fmt.Sprint(one.side, "_", one.number)
			return named && one.players == nil
		})
		for _, seat := range made.Players {
			t.teams[i].players = append(t.teams[i].players, c.players[seat.ID])
			waits = append(waits, seat.WaitS)
		}
	}
	t.ageS = slices.Min(waits)
	if c.Algorithm.ExpansionAgeSelection == "oldest" {
		t.ageS = slices.Max(waits)
	}
	return t
}

// lineup returns teams of any size up to their largest, and their tickets.
func (c *crowd) lineup(t *testing.T, region string) (lineup trial, tickets []domain.Arrival) {
	if len(c.players) > 50_000 {
		t.Fatal("the evaluator gives every line-up the same answer")
	}
	lineup = trial{source: c.source, site: sites[0]}
	for _, side := range c.Teams {
		for n := range int(side.Quantity) {
			one := team{side: side.Name, number: n + 1}
			size := min(c.random.IntN(int(side.MaxPlayers)+2), int(side.MaxPlayers))
			for len(one.players) < size {
				a := c.ticket(size-len(one.players), region, start)
				for _, p := range a.Players {
					one.players = append(one.players, c.players[p.ID])
				}
				tickets = append(tickets, a)
			}
			lineup.teams = append(lineup.teams, one)
		}
	}
	return lineup, tickets
}

// legalFromS returns the wait from which a line-up stays legal, if there is one.
func legalFromS(t trial) (waitS float64, ok bool) {
	for _, t.ageS = range slices.Backward(stepsAtS) {
		if t.breach() != "" {
			break
		}
		waitS, ok = t.ageS, true
	}
	return waitS, ok
}

// eachShape runs a test on every shape, with skill as a tag and as mmr.
func eachShape(t *testing.T, test func(*testing.T, domain.Rules, *crowd)) {
	for _, s := range shapes {
		for _, mmr := range []string{"", "skill"} {
			if mmr != "" && !strings.Contains(s.rules, mmr) {
				continue
			}
			t.Run(s.name+" "+mmr, func(t *testing.T) {
				t.Parallel()
				c := &crowd{random: rand.New(rand.NewPCG(1, 0)), mmr: mmr, players: map[string]player{}}
				if err := json.Unmarshal(s.ruleSet(), &c.source); err != nil {
					t.Fatal(err)
				}
				test(t, imported(t, s.ruleSet(), mmr), c)
			})
		}
	}
}

func TestImportedRulesMakeOnlyMatchesThatTheirSourceAllows(t *testing.T) {
	eachShape(t, func(t *testing.T, rules domain.Rules, c *crowd) {
		// In one region they come thick, and in the others a line-up that breaks the rules waits alone.
		var arrivals []domain.Arrival
		for broken := 0; broken < 8; {
			lineup, tickets := c.lineup(t, fmt.Sprint("R", broken))
			if strings.Contains(lineup.breach(), "players") || lineup.breach() == "" {
				continue
			}
			arrivals = append(arrivals, tickets...)
			broken++
		}
		for i := range 60 {
			arrivals = append(arrivals, c.ticket(3, "BUSY", start.Add(time.Duration(i)*50*time.Millisecond)))
		}
		busy := 0
		for _, m := range play(t, rules, arrivals, 10*time.Second) {
			if breach := c.trialOf(m).breach(); breach != "" {
				t.Errorf("a match broke %s: %+v", breach, c.trialOf(m).teams)
			}
			if m.Region == "BUSY" {
				busy++
			}
		}
		if busy == 0 {
			t.Error("60 tickets made no match")
		}
	})
}

func TestALineupThatTheSourceAllowsIsFound(t *testing.T) {
	// A short match waits for ten ticks in which too few come.
	const planted, graceS = 10, 12
	eachShape(t, func(t *testing.T, rules domain.Rules, c *crowd) {
		var arrivals []domain.Arrival
		dueS := map[string]float64{}
		lineups := map[string]trial{}
		for len(dueS) < planted {
			region := fmt.Sprint("R", len(dueS))
			lineup, tickets := c.lineup(t, region)
			if fromS, ok := legalFromS(lineup); ok && len(tickets) > 0 {
				arrivals = append(arrivals, tickets...)
				dueS[region] = fromS + graceS
				lineups[region] = lineup
			}
		}
		for _, m := range play(t, rules, arrivals, 19*time.Second) {
			if m.MatchedAt.Sub(start).Seconds() <= dueS[m.Region] {
				delete(lineups, m.Region)
			}
		}
		for region, lineup := range lineups {
			t.Errorf("no match by %v s of %+v", dueS[region], lineup.teams)
		}
	})
}

func TestAnImportAddsNoLimitOfItsOwn(t *testing.T) {
	rules := imported(t, shape{teams: side("side", 3, 3, 2)}.ruleSet(), "skill")
	ticket := func(mmr, latency float64, ids ...string) domain.Arrival {
		a := domain.Arrival{QueuedAt: start, TicketRequest: domain.TicketRequest{ID: ids[0], Region: "EU"}}
		for _, id := range ids {
			a.Players = append(a.Players, domain.Player{ID: id, MMR: &mmr, LatencyMS: latency})
		}
		return a
	}
	unlike := []domain.Arrival{
		ticket(5000, 0, "a", "b", "c"), ticket(0, 1000, "d"), ticket(0, 1000, "e"), ticket(0, 1000, "f"),
	}
	if matches := play(t, rules, unlike, 2*time.Second); len(matches) != 1 {
		t.Errorf("got %d matches", len(matches))
	}
}
