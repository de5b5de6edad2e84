//go:build unix && !race

package main

import (
	"fmt"
	"strings"
)

func figuresSuitEachGame(b *tour) {
	figures := func(titles string) string {
		return titles + `.map(title => document.querySelector('.current [data-title="' + title + '"]').innerText)`
	}
	b.visit("queue=coop&region=EU")
	b.wants(figures(`['Team gap', 'Got first pick', 'Got no pick', 'Even parties']`), "–,–,–,–")
	b.lacks(`.current [data-title="Half waited under"]`, "–")
	b.wants(`document.querySelector('#roles').hidden`, "true")

	b.visit("queue=pairs")
	b.wants(figures(`['Even parties']`), "100%")
	b.visit("queue=royale")
	b.sees("#matches", "and 2 more teams")
	b.sees("#matches .seat.open", "open seat")
	b.wants(figures(`['Even parties']`), "–")

	b.visit("queue=chess")
	b.lacks("#matches .lanes", `(?m)^1$`)

	b.visit("queue=ranked")
	b.sees("#roles .verdict", "Too few players to tell")
	b.sees(`#regions .current [data-title="Longest wait"]`, "\u00a0")

	b.service.queueUp("world", "v3", "", `"id":"p3","pings":{"iad":20},"tags":{"version":"3","modes":["crowns"],"hero_level":7}`)
	b.visit("queue=world")
	b.sees("#sites", "iad")
	b.until(`[...document.querySelectorAll('#constraints tr')].some(row => /Same version\s+required\s+[1-9]/.test(row.innerText))`)
}

func thePlaneCanBeReadWithAnySites(b *tour) {
	b.visit("queue=anywhere&find=fra")
	for _, site := range tourSites {
		b.sees("#plane .name", site)
	}
	const rows = `[...document.querySelectorAll('#plane .plane > :not(.axis)')]`
	b.wants(rows+`.filter(row => row.offsetHeight < 20 || !row.querySelector('.cell[title]')).length`, "0")
	b.wants(rows+`.flatMap(row => [...row.querySelectorAll('.cell')]).reduce((sum, cell) => sum + Number(cell.innerText), 0)`, fmt.Sprint(len(tourSites)))
	b.sees("#plane .plane > :has(.marker)", "fra")

	b.visit("queue=ranked&region=AP-SOUTHEAST-2") // one ticket is 870 ms from the others
	b.wants(rows+`.length`, "2")
}

func givenTeamsAreMarked(b *tour) {
	const teams = `"teams":[{"players":[{"id":"host"}]},{"players":[{"id":"guest"}]}]`
	for _, id := range strings.Fields("z y x w v u t s r final") { // the last has the lowest id
		ask[struct{}](b.service, 201, "POST /v1/matches", fmt.Sprintf(`{"id":%q,"queue":"duel","region":"cup",%s}`, id, teams))
	}
	b.visit("queue=duel&region=cup&find=host")
	b.wants(`[...document.querySelectorAll('#matches .match')].map(match => match.dataset.id)`, "final,r,s,t,u,v,w,x")
	b.sees(`#lookup .history li:first-child:has([href$="find=final"])`, "Playing")
	b.sees("#matches .match", "Teams given")
	b.lacks("#matches .match", "Longest wait")
	b.sees("#lookup .match", "Teams given")
	b.sees("#lookup .history", "teams given")
}
