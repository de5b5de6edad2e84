package actors_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// thinTraffic is half a minute of solos and duos, few enough for many to sleep. With sites they live along a line.
func thinTraffic(r *rand.Rand, q *domain.Queue) (arrivals []domain.Arrival) {
	roles := append(q.RoleNames(), domain.RoleFill)
	for at := epoch; at.Sub(epoch) < 30*time.Second; at = at.Add(time.Duration(r.IntN(200)) * time.Millisecond) {
		a := domain.Arrival{TicketRequest: domain.TicketRequest{ID: fmt.Sprint("t", len(arrivals)), Region: "KR"}, QueuedAt: at}
		mmr, home := math.Round(1500+200*r.NormFloat64()), r.Float64()*200
		for i := range min(q.MaxParty, 1+r.IntN(6)/5) {
			p := domain.Player{ID: fmt.Sprint(a.ID, "p", i), MMR: &mmr, LatencyMS: float64(10 + r.IntN(50)), PrimaryRole: oneOf(r, roles...)}
			if len(q.Sites) > 0 {
				p.Pings = map[string]float64{"a": 10 + home, "b": 10 + math.Abs(home-40), "c": 10 + math.Abs(home-130), "d": 210 - home}
			}
			a.Players = append(a.Players, p)
		}
		arrivals = append(arrivals, a)
	}
	return arrivals
}

func TestSleepChangesNoMatchWithShortTicksOrSites(t *testing.T) {
	t.Parallel()
	games := []string{"autofill: true", "autofill: false", "team_size: 1", "team_size: 4, min_team_size: {steps: {0s: 4, 10s: 2}}"}
	seeds := 3 * len(games)
	if testing.Short() {
		seeds = len(games) // still each game and each setting, but not each pair
	}
	for seed := range seeds {
		text := games[seed%len(games)] + ", timeout: 40s, " + []string{"tick: 250ms", "sites: [a, b, c, d]", `sites: ["*"], tick: 500ms`}[seed%3]
		t.Run(text, func(t *testing.T) {
			game := rules(text)
			arrivals := thinTraffic(rand.New(rand.NewPCG(uint64(seed), 0)), game.Queues["ranked"])
			report, twin := play(t, actors.Options{Rules: game}.Sleepless(), domain.LayoutSingle, arrivals)
			if len(report.Matches) < 10 {
				t.Errorf("only %d matches formed", len(report.Matches))
			}
			for _, layout := range []domain.Layout{domain.LayoutGrid, domain.LayoutMerged} {
				if _, got := play(t, actors.Options{Rules: game}, layout, arrivals); !bytes.Equal(got, twin) {
					t.Errorf("%s differs from the twin that never sleeps", layout)
				}
			}
		})
	}
}
