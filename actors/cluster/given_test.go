//go:build unix && !race

package cluster_test

import (
	"testing"

	"github.com/muster/muster/domain"
)

func TestAnyNodeTakesAGivenMatchOnce(t *testing.T) {
	t.Parallel()
	f := newFleet(t).launch()
	const body = `{"id":"given","queue":"duel","region":"R0",
		"teams":[{"players":[{"id":"a","tags":{"clan":"x"}},{"id":"c"}]},{"players":[{"id":"b","mmr":1600},{"id":"d"}]}]}`
	for i, n := range f.nodes {
		var m domain.Match
		status := n.insist("POST", "/v1/matches", body, &m)
		if !m.Given || i > 0 && status != 200 {
			t.Errorf("node %d: status %d, and %+v", i, status, m)
		}
	}
	if status := f.nodes[1].insist("POST", "/v1/matches/given/abort", "{}", nil); status != 200 {
		t.Errorf("the abort: status %d", status)
	}
}
