//go:build !race

// These check figures from long runs, which the race detector only makes longer.

package study

import (
	"math"
	"testing"
	"time"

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

func TestOpenSkillLearnsFasterThanElo(t *testing.T) {
	by := func(model domain.RatingModel) setting {
		return vary(builtIn("loop", 15*time.Minute, 0), func(s *scenario.Scenario, q *domain.Queue) { s.Players, q.Rating = 400, model })
	}
	m := once(t, func(r *sim.Record) float64 { return r.Learning[15].Correlation }, by(domain.RatingElo), by(domain.RatingOpenSkill))
	if m[1] < m[0]+0.1 {
		t.Errorf("after 15 games the correlation is %.2f by Elo, and %.2f by openskill", m[0], m[1])
	}
}
