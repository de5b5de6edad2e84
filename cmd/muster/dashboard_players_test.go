//go:build unix && !race

package main

import (
	"fmt"
	"time"

	"github.com/muster/muster/domain"
)

func aSearchTellsApartWhatSharesAnID(b *tour) {
	b.visit("find=1001")
	b.sees("#found section:has(.player) .ticket", "theirs")
	b.sees("#found section:not(:has(.player)) .ticket", "someone")
	b.holds("#search input", "1001")
	b.sees("#found section:not(:has(.player)) .why", "Still needs2\u00a0top, 2\u00a0jgl, 1\u00a0mid")
}

func aMatchShowsItsTeamsAndResult(b *tour) {
	const teams = `[...document.querySelectorAll('#matches .team-name')].map(team => team.firstChild.textContent)`
	b.visit("queue=pairs")
	b.wants(teams, "Team 1,Team 2")
	b.sees("#matches .match", "Finished")
	b.sees("#matches .odds > *", "Won")
	b.sees("#matches .odds > *", "Lost")
	b.visit("queue=chess")
	b.wants(teams, "white,black")

	b.visit("queue=royale")
	b.sees("#matches .match", "Playing")
	match := b.service.ticket("t-royal0").MatchID
	ask[struct{}](b.service, 200, "POST /v1/matches/"+match+"/result", `{"scores":[1,2,3,4,5,6],"leavers":["royal0"]}`)
	b.visit("queue=royale&find=" + match)
	b.wants(`[...document.querySelectorAll('#matches .team-name')].map(team => team.textContent)`,
		"Team 6Won,Team 52nd of 6,Team 43rd of 6,Team 34th of 6")
	b.sees("#lookup .facts div", "Team 6 won")
	b.sees("#lookup .facts div", "Left earlyroyal0")
	b.visit("find=royal0")
	b.sees("#lookup .history", "Left")
}

func aPlayerShowsResultsRolesAndTiers(b *tour) {
	b.visit("find=l1")
	b.sees("#lookup .history", "Won +16")
	b.visit("find=r1")
	b.sees("#lookup .history", "Lost −16")

	b.visit("find=tank")
	b.sees("#lookup .history", "as frontline-defender")
	b.sees("#lookup .ratings li", "shooter, as frontline-defender")
	b.sees("#lookup .ratings li", "latest +16")

	b.visit("find=novice")
	b.sees("#lookup .ratings", "provisional")
	b.visit("find=master")
	b.sees("#lookup .ratings", "Rook 1900")

	until := time.Now().Add(time.Hour).Format(time.RFC3339)
	ask[struct{}](b.service, 200, "PUT /v1/players/master/cooldown", fmt.Sprintf(`{"until":%q,"queue":"chess"}`, until))
	b.refresh()
	b.sees("#lookup .player", "Cannot queue in chess until")
	b.sees("#lookup .player", "as set by staff")
}

func aPlayerKeepsTheirLastSearch(b *tour) {
	b.service.queueUp("brief", "too-brief", "eu", person("patient"))
	b.service.await("too-brief", domain.TicketTimedOut)
	b.visit("find=patient")
	b.sees("#lookup .player", "Timed out at")
	b.sees("#lookup .player", "Few players")
	b.sees("#lookup .ticket", "too-brief")

	b.service.queueUp("ranked", "given-up", "aa", person("patient"))
	ask[domain.Ticket](b.service, 200, "DELETE /v1/tickets/given-up", "")
	b.refresh()
	b.sees("#lookup .player", "Cancelled by a player or the game")
	b.sees("#lookup .ticket", "given-up")
}

func aHopelessTicketIsToldSo(b *tour) {
	const worldly = `"id":"p-%s","pings":{"iad":20},"tags":{"version":%q,"modes":["crowns"],"hero_level":7}`
	b.service.queueUp("world", "one", "", fmt.Sprintf(worldly, "one", "common"))
	b.service.queueUp("world", "two", "", fmt.Sprintf(worldly, "two", "common"))
	b.service.await("one", domain.TicketMatched)
	b.service.queueUp("world", "lonely", "", fmt.Sprintf(worldly, "lonely", "nobody else's"))
	b.visit("find=lonely")
	b.sees("#lookup .ticket", "No match is in sight")
	b.sees("#lookup .why", "because of “Same version”")
	b.lacks("#lookup .ticket", "usually")
}
