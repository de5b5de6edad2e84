package study

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

func TestEverySettingHasValidRules(t *testing.T) {
	for _, settings := range [][]setting{tradeoffSettings(), duoSettings(), roleSettings(), narrowingSettings()} {
		for _, s := range settings {
			if err := s.setup.Rules.Check(); err != nil {
				t.Errorf("%v: %v", s.cells, err)
			}
		}
	}
}

func TestRunsSideBySideShareNothing(t *testing.T) {
	s := setting{setup: builtIn("loop", 20*time.Second, 0)}
	results, err := repeat(t.Context(), Plan{Seed: 1, Seeds: 2}, "", []setting{s, s}, (*sim.Record).Measures)
	if err != nil || !slices.Equal(results[0], results[1]) || results[0][0] == results[0][1] {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestRepeatsAreCountedByPlayer(t *testing.T) {
	game := func(player string, fit domain.Fit) sim.Visit {
		return sim.Visit{Player: player, State: domain.TicketMatched, Fit: fit}
	}
	on, off := domain.FitPrimary, domain.FitSecondary
	ofAll, ofOffRole := repeats([]sim.Visit{game("a", off), game("b", on), game("a", off), game("b", on), game("a", on), game("b", off)})
	if ofAll != 25 || ofOffRole != 50 {
		t.Errorf("got %v%% and %v%%", ofAll, ofOffRole)
	}
}

func TestThoseStillWaitingAreBeyondTheirEstimate(t *testing.T) {
	told := func(waitS float64) sim.Visit {
		return sim.Visit{State: domain.TicketMatched, WaitS: waitS, Estimate: &domain.Estimate{P50S: 10, P90S: 20}}
	}
	waiting := told(15)
	waiting.State = domain.TicketSearching
	got := calibrate([]sim.Visit{told(5), told(15), told(25), waiting, {State: domain.TicketSearching, WaitS: 400}})
	if want := (calibration{80, 25, 50, 1.5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestReadOffStaysWithinTheSeries(t *testing.T) {
	s := report.Series{X: []report.Cell{report.Count(2), report.Count(6)}, Y: []report.Cell{report.Count(10), report.Count(2)}}
	if inside, outside := readOff(s, 3), readOff(s, 1); inside != 8 || !math.IsNaN(outside) {
		t.Errorf("got %v and %v", inside, outside)
	}
}
