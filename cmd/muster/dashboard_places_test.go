//go:build unix && !race

package main

import (
	"github.com/chromedp/chromedp/kb"
	"github.com/muster/muster/domain"
)

func theURLDecidesTheRegion(b *tour) {
	b.open("queue=Ranked")
	b.wants(`location.hash`, "#queue=ranked&region=AP-SOUTHEAST-2") // the busiest, though nobody clicked it
	b.visit("region=ap-southeast-1")
	b.sees("#plane", "ranked · AP-SOUTHEAST-1")
	b.visit("region=jp")
	b.sees("#plane", "No region “jp”")
	b.visit("find=far-off") // a link with no region goes to its subject's
	b.sees("#plane", "This ticket")

	const shared = "#queue=coop&region=EU&find=roamer"
	b.service.queueUp("ranked", "roam1", "ap-southeast-1", person("roamer"))
	b.open(shared[1:])
	b.sees("#lookup .ticket", "AP-SOUTHEAST-1")
	b.wants(`location.hash`, shared)
	ask[domain.Ticket](b.service, 200, "DELETE /v1/tickets/roam1", "")
	b.service.queueUp("ranked", "roam2", "ap-southeast-2", person("roamer"))
	b.refresh()
	b.sees("#lookup .ticket", "AP-SOUTHEAST-2")
	b.wants(`location.hash`, shared)
	b.sees("#matches", "coop · EU")
	b.press(`#lookup .ticket .facts a`)
	b.sees("#plane", "This ticket")
}

func theFormFollowsTheRegion(b *tour) {
	b.open("queue=ranked&region=AP-SOUTHEAST-1")
	b.enter("#enqueue [name=name]", "Ari")
	b.press(rowOf("ranked", "AP-SOUTHEAST-2"))
	b.holds("#enqueue [name=region]", "AP-SOUTHEAST-2")
	b.enter("#enqueue [name=mmr]", "2100")
	b.choose("#enqueue [name=primary_role]", "sup")
	for _, place := range [][2]string{{"ranked", "AP-SOUTHEAST-1"}, {"coop", "EU"}, {"ranked", "AP-SOUTHEAST-2"}} {
		b.press(rowOf(place[0], place[1]))
		b.holds("#enqueue [name=region]", place[1])
		b.wants(`['queue', 'name', 'mmr'].map(name => enqueue.elements[name].value)`, place[0]+",Ari,2100")
	}
	b.wants(`enqueue.elements.primary_role.value`, "sup")
}

func aNewRegionIsMadeOnPurpose(b *tour) {
	b.open("queue=coop&region=EU")
	b.wants(`[...enqueue.elements.region.options].map(option => option.text)`, "EU,A new region…")
	b.choose("#enqueue [name=region]", "")
	b.enter("#enqueue [name=new_region]", "ue")
	b.sees("#enqueue .warning", "Nobody is waiting in a new region")
	b.press(rowOf("coop", "EU"))
	b.holds("#enqueue [name=region]", "EU")

	b.visit("queue=coop&region=eu-wset")
	b.holds("#enqueue [name=new_region]", "ue") // what was typed is kept
	b.sees("#enqueue .warning", "Nobody is waiting in a new region")
	b.enter("#enqueue [name=new_region]", "eu-west"+kb.Enter)
	b.sees("#lookup .ticket", "coop · EU-WEST")
	b.holds("#enqueue [name=region]", "EU-WEST")
}

func aClosedQueueIsNoOutage(b *tour) {
	b.open("queue=shut")
	b.sees("#enqueue .warning", "This queue is closed")
	b.press("#enqueue button")
	b.sees("#enqueue .error", `The queue "shut" is closed`)
	b.lacks("#enqueue .error", "try again")
}

func theFormStartsFromRealTags(b *tour) {
	b.open("queue=world") // which has had no match yet
	b.holds("#enqueue [data-tag=modes]", "crowns")
	b.holds("#enqueue [data-tag=hero_level]", "7")
	b.lacks("#enqueue", "made up")

	b.enter("#enqueue [data-tag=version]", markupName+kb.Enter)
	b.sees("#lookup .match", "at iad")
	b.sees("#lookup .seat:not(.mine)", markupName)
	b.wants(`document.querySelector('main img')`, "null")
}

func aTicketSearchesSeveralQueues(b *tour) {
	b.open("queue=duel&region=several")
	b.press("#enqueue [name=also][value=doubles]")
	b.holds("#enqueue [data-tag=build]", "new")
	b.press("#enqueue [name=also][value=anywhere]")
	b.sees("#enqueue label", "Ping to")
	b.sees("#enqueue label", "Second pick")
	b.press("#enqueue button")
	b.sees("#lookup .facts div", "Queuesduel, anywhere, doubles · SEVERAL")
	b.wants(`[...document.querySelectorAll('#lookup .why')].map(box => box.innerText.match(/^In (\w+)[^]*(1 of the \d+)/).slice(1).join(' '))`,
		"duel 1 of the 2,anywhere 1 of the 10,doubles 1 of the 4")
	b.press(`#lookup .facts a[href*="queue=doubles"]`)
	b.sees("#plane header", "doubles · SEVERAL")
	b.sees("#plane", "This ticket")

	b.service.queueUp("duel", "challenger", "several", person("challenger"))
	b.refresh()
	b.sees("#lookup .facts div", "Matched induel")
	b.sees("#plane", "Nobody is searching here")
}
