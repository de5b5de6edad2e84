package region_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/muster/muster/actors/internal/region"
)

// Narrow windows and three teams leave many matches that only one anchor can make.
const sparseRules = "rules teams: 3, team_size: 1, max_party: 1, timeout: 600s, mmr_window: 60, patience: 1s"

// interruptedSearches writes a scenario in which tickets come, go and change while each search is out.
func interruptedSearches(r *rand.Rand) string {
	lines, tickets := []string{sparseRules, "quiet"}, 0
	interrupt := func() {
		id, mmr := r.IntN(tickets+1), 1000+r.IntN(1500)
		switch r.IntN(8) {
		case 0:
			lines = append(lines, fmt.Sprintf("cancel t%d", id))
		case 1:
			lines = append(lines, fmt.Sprintf("players t%d p%d:%d", id, id, mmr))
		case 2, 3, 4:
			lines = append(lines, "inspect")
		default:
			tickets++
			lines = append(lines, fmt.Sprintf("create t%d p%d:%d", tickets, tickets, mmr))
		}
	}
	for range 30 {
		// The new ticket gives each tick a search, whoever sleeps.
		tickets++
		lines = append(lines, fmt.Sprintf("create t%d p%d:%d", tickets, tickets, 1000+r.IntN(1500)), "hold", "pass 1s")
		for range r.IntN(8) {
			interrupt()
		}
		lines = append(lines, "release", "pass 2s")
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestSleepChangesNoMatchWhenSearchesAreInterrupted(t *testing.T) {
	bands := realBands(t)
	for seed := range uint64(40) {
		scenario := interruptedSearches(rand.New(rand.NewPCG(seed, 0)))
		awake, asleep := play(t, scenario, region.Setup{}), play(t, scenario, region.Setup{Bands: bands})
		if !strings.Contains(awake, " ready ") {
			t.Errorf("seed %d made no match", seed)
		}
		if diff := gocmp.Diff(awake, asleep); diff != "" {
			t.Fatalf("seed %d:\n%s", seed, diff)
		}
	}
}
