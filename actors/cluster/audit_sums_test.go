//go:build unix && !race

package cluster_test

import (
	"slices"

	"github.com/muster/muster/domain"
)

// checkSums holds the report to the last event of each ticket and match.
func (a *auditor) checkSums(l *load, events []event) {
	type counts struct{ tickets, cancelled, matches, players, results int }
	want := counts{tickets: len(a.states)}
	for _, state := range a.states {
		if state == domain.TicketCancelled {
			want.cancelled++
		}
	}
	matches := map[string]domain.Match{}
	for _, e := range events {
		if e.match.ID != "" {
			matches[e.match.ID] = e.match
		}
	}
	for _, m := range matches {
		want.matches++
		for _, team := range m.Teams {
			want.players += len(slices.Concat(team.Players, team.Left))
		}
		if m.Result != nil && m.Teams[0].WinChance != m.Teams[1].WinChance {
			want.results++
		}
	}
	var report domain.Report
	l.anyNode().insist("GET", "/v1/report", "", &report)
	total := report.Total
	if got := (counts{total.Tickets, total.Cancelled, total.Matches, total.Players, total.Results}); got != want {
		a.breach("the report counts %+v, and the events %+v", got, want)
	}
}
