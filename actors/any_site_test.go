package actors_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func TestMadeUpSitesShutNobodyOut(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules(`team_size: 1, sites: ["*"]`)})
	queue := func(pings map[string]float64) {
		ticket := w.ticket(1500, "")
		ticket.Players[0].Pings = pings
		must(w.create(ticket))
	}
	for squatter := range 3 {
		pings := map[string]float64{}
		for site := range domain.MaxSites {
			pings[fmt.Sprint("made-up-", squatter, "-", site)] = 20
		}
		queue(pings)
	}
	queue(map[string]float64{"fra": 20})
	queue(map[string]float64{"fra": 25})
	w.want(w.oneMatch(time.Minute).Site, "fra")

	view := must(w.Region(t.Context(), "", "KR"))
	w.want([]int{view.Tickets, len(view.Sites)}, []int{3, domain.MaxSites + 1})
}
