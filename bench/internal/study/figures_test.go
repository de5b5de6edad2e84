//go:build !race

// These check figures from long runs, which the race detector only makes longer.

package study

import (
	"math"
	"slices"
	"testing"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

// once measures some settings on one seed.
func once[Measure any](t *testing.T, measure func(*sim.Record) Measure, settings ...setting) (measures []Measure) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out long simulations")
	}
	results, err := repeat(t.Context(), Plan{Seed: 1, Seeds: 1}, "", settings, measure)
	if err != nil {
		t.Fatal(err)
	}
	for _, runs := range results {
		measures = append(measures, runs[0])
	}
	return measures
}

func TestClassicSendsMoreToTheirSecondRoleAsSupportGetsScarce(t *testing.T) {
	settings := roleSettings()
	m := once(t, measureRoles, settings[0], settings[2])
	if even, scarce := m[0], m[1]; math.Abs(even.OffRolePct-26) > 6 || scarce.OffRolePct < even.OffRolePct+4 || scarce.midSupportPct < 2*scarce.othersPct {
		t.Errorf("at 20%%: %+v\nat 2%%: %+v", even, scarce)
	}
}

func TestCreditKeepsPlayersOnTheirRoleAndDuosEven(t *testing.T) {
	if m := once(t, (*sim.Record).Measures, setting{setup: shortLoop()})[0]; m.OffRolePct > 13 || m.EvenPartiesPct < 99 {
		t.Errorf("%+v", m)
	}
}

func TestProtectionHalvesRepeatsForLittleWait(t *testing.T) {
	scarce := shortLoop().With(func(s *scenario.Scenario, _ *domain.Queue) { s.Population.PrimaryRoles = population.SupportAt(8) })
	m := once(t, measureRoles, vary(scarce, func(_ *scenario.Scenario, q *domain.Queue) { q.Protection = domain.ProtectionRules{} }), setting{setup: scarce})
	if without, with := m[0], m[1]; with.twicePct > without.twicePct/2 || with.WaitMeanS > 1.15*without.WaitMeanS {
		t.Errorf("without: %+v\nwith: %+v", without, with)
	}
}

func TestAdaptiveCutsElosTrueGapByAQuarter(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out long simulations")
	}
	all, err := ladderSettings()
	if err != nil {
		t.Fatal(err)
	}
	for game, model := range map[string]string{"duels": "adaptive", "5v5": "adaptive, all inputs"} {
		pair := slices.DeleteFunc(slices.Clone(all), func(s ladderSetting) bool {
			return s.game.file != game || s.model != "elo" && s.model != model
		})
		runs, err := playLadders(t.Context(), Plan{Seed: 1, Seeds: 1}, pair)
		if err != nil {
			t.Fatal(err)
		}
		elo, adaptive := runs[0][0], runs[1][0]
		if trueGap(adaptive) > 0.75*trueGap(elo) || medianGamesToFind(adaptive) > medianGamesToFind(elo)*2/3 {
			t.Errorf("%s: a true gap of %.0f against Elo's %.0f, and smurfs found in %v games against %v",
				game, trueGap(adaptive), trueGap(elo), medianGamesToFind(adaptive), medianGamesToFind(elo))
		}
	}
}
