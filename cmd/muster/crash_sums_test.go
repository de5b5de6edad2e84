//go:build unix

package main

import (
	"math"

	"github.com/muster/muster/domain"
)

// auditSums holds the report to the records that are stored.
func (b *backend) auditSums(tickets map[string]domain.Ticket, matches map[string]domain.Match) {
	type counts struct{ tickets, cancelled, matches, aborted, players int }
	want := counts{tickets: len(tickets)}
	for _, t := range tickets {
		if t.State == domain.TicketCancelled {
			want.cancelled++
		}
	}
	waited := 0.0
	for _, m := range matches {
		if m.State == domain.MatchAborted {
			want.aborted++
			continue
		}
		want.matches++
		for _, seat := range m.Seats {
			want.players++
			waited += seat.WaitS
		}
	}
	total := ask[domain.Report](b.server, 200, "GET /v1/report", "").Total
	if got := (counts{total.Tickets, total.Cancelled, total.Matches, total.Aborted, total.Players}); got != want {
		b.Errorf("the report counts %+v, and the store has %+v", got, want)
	} else if mean := waited / float64(want.players); math.Abs(*total.WaitMeanS-mean) > 0.001 {
		b.Errorf("the report's mean wait is %v, and the store's %v", *total.WaitMeanS, mean)
	}
}
