package explain_test

import (
	"math"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/bound"
	"github.com/muster/muster/domain/search/internal/explain"
	"github.com/muster/muster/domain/search/internal/reach"
	"github.com/muster/muster/domain/search/internal/searchtest"
)

func TestARecordIsWordedByTheFirstThingThatItLacks(t *testing.T) {
	g := searchtest.New(t, "team_size: 1, max_team_gap: {steps: {0s: 5, 1m: 50}}")
	tickets := g.Rated(1500, 1520)
	pool := reach.NewPool(g.Queue, g.Rules, g.Price)
	pool.Load(reach.Batch{Tickets: tickets, Below: math.Inf(-1), Above: math.Inf(1)})
	both, enough := g.Candidates(0, tickets), bound.Verdict{Players: 2}
	for _, tc := range []struct {
		record explain.Record
		reason domain.Reason
		ends   string
	}{
		{explain.Record{}, domain.ReasonNoSite, "taking matches yet."},
		{explain.Record{Candidates: both[:1], Bound: bound.Verdict{Players: 1}}, domain.ReasonTooFewPlayers, "1 of the 2 needed."},
		{explain.Record{Candidates: both, Bound: enough, Brief: true}, domain.ReasonNoFairMatch, "no fair match yet."},
		{
			explain.Record{Candidates: both, Bound: enough, BlockedBy: g.Rules.Named("max_team_gap")},
			domain.ReasonNoFairMatch, "(max_team_gap). It eases in 60 seconds.",
		},
	} {
		if e := explain.New(g.Queue, g.Shape, g.Rules, pool).Explain(&tc.record); e.Reason != tc.reason || !strings.HasSuffix(e.Summary, tc.ends) {
			t.Errorf("got %s: %s", e.Reason, e.Summary)
		}
	}
}
