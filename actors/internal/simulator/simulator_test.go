package simulator

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var (
	seed   = flag.Uint64("seed", 1, "the first seed to run")
	faults = flag.Int("faults", 0, "go on to further seeds until there have been so many faults")
	story  = flag.Bool("story", false, "run one seed, and print all that happens") // go test keeps -trace for itself
	survey = flag.Bool("survey", false, "go on after a seed fails")
)

// usualFaults is for a run that is given no number.
const usualFaults = 15_000

func TestFaults(t *testing.T) {
	if *story {
		if _, err := Run(*seed, os.Stdout); err != nil {
			t.Fatal(err)
		}
		return
	}
	t.Parallel()
	want := *faults
	if want == 0 && testing.Short() {
		want = usualFaults / 10
	} else if want == 0 {
		want = usualFaults
	}
	var total Report
	next := *seed
	for ; total.Total() < want; next++ {
		report, err := Run(next, nil)
		if total.Add(report); err == nil {
			continue
		}
		t.Errorf("%v\nrepeat it with: go test ./actors/internal/simulator %s", err, strings.Join(repeating(next), " "))
		if !*survey {
			return
		}
	}
	t.Logf("seeds %d to %d: %d faults in %d steps\n%s%s", *seed, next-1, total.Total(), total.Steps, table(total.Faults), table(total.Seen))
	if want >= usualFaults {
		checkReach(t, total)
	}
}

// repeating returns the arguments of go test that print one seed's run.
func repeating(seed uint64) []string {
	return []string{"-run", "TestFaults", "-v", "-story", "-seed", fmt.Sprint(seed)}
}

func table[K ~string](counts map[K]int) (text string) {
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		text += fmt.Sprintf("%9d %s\n", counts[kind], kind)
	}
	return text
}

// checkReach fails if the runs no longer get to something that they are meant to try.
func checkReach(t *testing.T, total Report) {
	for _, worst := range worstOdds {
		if total.Faults[worst.Fault] == 0 {
			t.Errorf("no fault was a %s", worst.Fault)
		}
	}
	for _, kind := range []string{
		"ticket matched", "ticket timed_out", "ticket cancelled requested", "ticket cancelled declined", "ticket cancelled no_answer",
		"ticket cancelled player_erased", "ticket cancelled queue_removed", "match finished", "match aborted placement_failed", "match aborted dodged",
		"joiner seated", "joiner sent back: offer_ended", "lobby refilled", "newcomer", "successor", "result replaced", "erasure", "cooldown set or lifted",
		"cancel excused", "ticket cancelled penalised", "repeat with no id: searching", "repeat with no id: matched",
		"shared ticket matched", "shared ticket given back", "shared ticket left a queue", "shared ticket sent back",
		"shared ticket lost to another queue", "during a tick: recheck",
		"during a tick: create", "during a tick: cancel", "during a tick: answer", "during a tick: set_players",
		"during a tick: backfill", "during a tick: tick or placement",
	} {
		if total.Seen[kind] == 0 {
			t.Errorf("no run saw: %s", kind)
		}
	}
}

func TestASeedRepeatsItsRun(t *testing.T) {
	t.Parallel()
	seeds, digests := uint64(4), map[uint64]bool{}
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		first, _ := Run(seed, nil)
		again, _ := Run(seed, nil)
		if first.Digest != again.Digest || first.Steps != again.Steps || digests[first.Digest] {
			t.Errorf("seed %d gave journal %x in %d steps, and then %x in %d", seed, first.Digest, first.Steps, again.Digest, again.Steps)
		}
		digests[first.Digest] = true
	}
}
