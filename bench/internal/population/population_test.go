package population

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"gonum.org/v1/gonum/stat"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%s is %.3f, want %v ± %v", what, got, want, within)
	}
}

func TestPlayersFollowTheirProfile(t *testing.T) {
	const n = 20_000
	profile := Default()
	profile.PrimaryRoles, profile.SkillCorrelation = SupportAt(8), 0.6
	g := NewGenerator(profile, domain.DefaultQueue(), 1)
	var mmr, skill []float64
	counts := map[string]float64{}
	for range n {
		p := g.Player()
		if p.PrimaryRole == p.SecondaryRole || p.LatencyMS < leastLatencyMS {
			t.Fatalf("drew %+v", p)
		}
		mmr, skill = append(mmr, p.MMR), append(skill, p.Skill)
		counts[p.Region]++
		counts[p.PrimaryRole]++
		counts["friends"] += float64(g.PartySize() - 1)
	}
	near(t, "mean MMR", stat.Mean(mmr, nil), 1500, 8)
	near(t, "its deviation", stat.StdDev(mmr, nil), 280, 8)
	near(t, "its correlation with skill", stat.Correlation(mmr, skill, nil), 0.6, 0.02)
	near(t, "KR's share", counts["KR"]/n, 0.72, 0.01)
	near(t, "support's share", counts["sup"]/n, 0.08, 0.01)
	near(t, "the share of duos", counts["friends"]/n, 0.1, 0.01)
}

func TestStreamsAreValidOrderedAndRepeatable(t *testing.T) {
	rules := domain.DefaultRules()
	stream := Stream{Profile: Default(), Duration: 100 * time.Second, CancelAfter: Span{time.Second, time.Minute}}
	stream.Traffic = Traffic{PerSecond: 100, Curve: []Knot{{0, 0}, {100 * time.Second, 1}}, Backlog: 50}
	arrivals := stream.Arrivals("ranked", rules.Queues["ranked"], 1)
	for _, a := range arrivals {
		if _, err := rules.Normalise(a.TicketRequest); err != nil || !a.CancelAt.After(a.QueuedAt) {
			t.Fatalf("%+v: %v", a, err)
		}
	}
	if !slices.IsSortedFunc(arrivals, func(a, b domain.Arrival) int { return a.QueuedAt.Compare(b.QueuedAt) }) {
		t.Error("arrivals are out of order")
	}
	near(t, "the number of tickets", float64(len(arrivals)), 5050, 250)
	near(t, "the second of the middle one", arrivals[len(arrivals)/2].QueuedAt.Sub(Epoch).Seconds(), 100/math.Sqrt2, 2)
	for seed, same := range map[uint64]bool{1: true, 2: false} {
		if reflect.DeepEqual(arrivals, stream.Arrivals("ranked", rules.Queues["ranked"], seed)) != same {
			t.Errorf("seed %d: same as seed 1 is %v", seed, !same)
		}
	}
}

func queueOf(t *testing.T, keys string) (domain.Rules, *domain.Queue) {
	t.Helper()
	rules, err := domain.ParseRules([]byte("queues: {q: {" + keys + "}}"))
	if err != nil {
		t.Fatal(err)
	}
	return rules, rules.Queues["q"]
}

func TestEveryKindOfQueueTakesThePlayersMadeForIt(t *testing.T) {
	for _, keys := range []string{
		"sites: [iad, Somewhere, elsewhere]", `sites: ["*"]`, "teams: 20, team_size: 3, max_party: 3, max_party_spread: 100",
		"max_party: 4, autofill: false, sides: [{name: hunters, roles: [hunter, hunter, hunter, hunter]}, {name: monster, roles: [monster]}]",
		"roles: [tank, dps, dps], max_party: 3, rating_by_role: true",
		"team_size: 3, max_party: 3, constraints: [{same: version}, {overlap: modes, min: 2}, {distinct: hero, within: team}, " +
			"{count: class, is: medic, max: 1, within: team}, {near: level, max: 5}, {same: hero, cost: 1}]",
	} {
		rules, q := queueOf(t, keys)
		profile := Default()
		profile.Parties, profile.RoleSets, profile.Avoid = []float64{1, 1, 1}, []float64{1, 1}, Avoidance{50, 3, 10}
		players := 0
		for _, a := range (Stream{Profile: profile.For(q), Traffic: Traffic{Backlog: 300}}).Arrivals("q", q, 1) {
			if _, err := rules.Normalise(a.TicketRequest); err != nil {
				t.Fatalf("%s: %+v: %v", keys, a, err)
			}
			players += len(a.Players)
		}
		if players < 375 {
			t.Errorf("%s: only %d players on 300 tickets", keys, players)
		}
	}
}

func TestPingsFollowDistanceWhateverOtherSitesThereAre(t *testing.T) {
	draw := func(keys string) Player {
		_, q := queueOf(t, keys)
		profile := Default()
		profile.Cities = map[string]City{"London": {Share: 1, Latitude: 51.5}}
		return NewGenerator(profile.For(q), q, 1).Player()
	}
	all, some := draw("sites: [lhr, IAD, syd]"), draw("sites: [IAD]")
	if ocean := all.Pings["IAD"] - all.Pings["lhr"]; ocean < 70 || ocean > 110 || all.Pings["syd"] < 200 || some.Pings["IAD"] != all.Pings["IAD"] {
		t.Errorf("%v, and with one site %v", all.Pings, some.Pings)
	}
}

func TestAnyTwoOfManyTeamsKeepTheirOdds(t *testing.T) {
	random, ahead := rand.New(rand.NewPCG(1, 1)), 0.0
	for range 5000 {
		if ranks := Result(random, []float64{1900, 1500, 1700}, 0).Ranks; ranks[0] < ranks[1] {
			ahead++
		}
	}
	near(t, "the stronger one's share", ahead/5000, 10.0/11, 0.015)
}
