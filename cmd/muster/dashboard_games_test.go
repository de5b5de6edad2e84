//go:build unix && !race

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/muster/muster/domain"
)

const manyGames = `queues:
  coop: {teams: 1, team_size: 2, max_party: 2, tick: 10ms, patience: 1ms}
  pairs: {team_size: 2, max_party: 2, tick: 10ms, patience: 1ms, rating: elo}
  ranked: {layout: grid}
  royale: {teams: 8, team_size: 2, max_party: 1, tick: 10ms, patience: 1ms, min_teams: 6, min_team_size: 1}
  world: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, sites: [iad, fra], constraints: [{same: version}, {overlap: modes}, {near: level, max: 5}]}
`

// lowestContrast finds that of the page's tags, against what is behind them.
const lowestContrast = `(() => {
	const canvas = new OffscreenCanvas(1, 1).getContext('2d');
	const light = (...layers) => {
		for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const layers = e => e ? [...layers(e.parentElement), getComputedStyle(e).backgroundColor] : [];
	return Math.min(...[...document.querySelectorAll('.tag')].map(e => light(getComputedStyle(e).color) / light(...layers(e))).map(r => Math.max(r, 1 / r)));
})()`

func (s *server) queueUp(queue, id, region string, players ...string) {
	s.Helper()
	ask[domain.Ticket](s, 201, "POST /v1/tickets", fmt.Sprintf(`{"id":%q,"queue":%q,"region":%q,"players":[{%s}]}`, id, queue, region, strings.Join(players, "},{")))
}

func (b *tab) visit(hash string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`location.hash = %q`, hash))
}

func TestTheDashboardSuitsEveryGame(t *testing.T) {
	t.Parallel()
	const readKey = "clé de lecture 鍵"
	s := newServer(t, manyGames)
	s.env = []string{"MUSTER_READ_KEY=" + readKey}
	s.start()
	player := func(id string) string { return fmt.Sprintf(`"id":%q,"latency_ms":30,"primary_role":"mid"`, id) }
	s.queueUp("coop", "coop", "eu", player("c1"), player("c2"))
	s.queueUp("pairs", "left", "eu", player("l1"), player("l2"))
	s.queueUp("pairs", "right", "eu", player("r1"), player("r2"))
	for i := range 6 {
		s.queueUp("royale", fmt.Sprint("r", i), "eu", player(fmt.Sprint("royal", i)))
	}
	s.queueUp("ranked", "1001", "ap-southeast-1", player("someone"))
	s.queueUp("ranked", "theirs", "ap-southeast-2", player("1001"))
	s.queueUp("ranked", "far", "ap-southeast-2", `"id":"far-off","mmr":4900,"latency_ms":900,"primary_role":"mid"`)
	for _, version := range []string{markupName, "2"} {
		s.queueUp("world", "v"+version, "", fmt.Sprintf(`"id":"p%s","pings":{"iad":20,"fra":90},"tags":{"version":%[1]q,"modes":["a1"],"level":1}`, version))
	}
	ask[struct{}](s, 200, "POST /v1/matches/"+s.await("left", domain.TicketMatched).MatchID+"/result", `{"winner":0}`)

	page := openTab(t)
	page.do(chromedp.Navigate(s.url))
	page.unlock(serverKey)
	page.until(`location.hash === '#queue=ranked&region=AP-SOUTHEAST-2'`) // the busiest, though nobody clicked it
	page.sees("#roles .verdict", "Short of")
	page.until(`document.querySelector('#plane .border').getAttribute('d').split('M').length < 20`)
	page.until(`[...document.querySelectorAll('#regions tbody th')].every(th => th.scrollWidth <= th.clientWidth)`)
	page.sees(`#regions .current [data-title=Oldest]`, "s")

	page.visit("queue=Coop")
	page.sees("#matches", "coop · EU")
	page.until(`['Team gap', 'First pick', 'Autofill', 'Even parties'].every(title => document.querySelector('.current [data-title="' + title + '"]').innerText === '–')`)
	page.until(`document.querySelector('.current [data-title="Wait p50"]').innerText !== '–' && document.querySelector('#roles').hidden`)

	page.visit("queue=pairs&find=l1")
	page.sees("#leaders", "1516")
	page.sees("#rules", "version 1")
	page.sees("#lookup .history", "finished")
	page.until(`document.querySelector('.tag.party') && ` + lowestContrast + ` >= 4.5 && document.querySelector('#search input').value === 'l1'`)

	page.visit("queue=royale")
	page.sees("#matches", "and 2 more teams")
	page.sees("#matches .seat.open", "open seat")

	page.visit("region=ap-southeast-1")
	page.sees("#plane", "ranked · AP-SOUTHEAST-1")
	page.visit("region=jp")
	page.sees("#plane", "No region “jp”")
	page.visit("find=1001")
	page.sees("#found section:has(.player) .ticket", "theirs")
	page.sees("#found section:not(:has(.player)) .ticket", "someone")
	page.visit("queue=coop&region=EU&find=far-off")
	page.sees("#plane", "This ticket")

	page.visit("queue=world")
	page.sees("#sites", "iad")
	page.until(`[...document.querySelectorAll('#constraints tr')].some(row => /same version\s+binds\s+2/.test(row.innerText))`)
	page.enter("#enqueue [data-tag=version]", markupName+kb.Enter)
	page.sees("#lookup .match", "at iad")
	page.sees("#lookup .seat:not(.mine)", markupName)
	page.until(`!document.querySelector('main img')`)

	page.do(chromedp.EmulateViewport(360, 740))
	page.until(`innerWidth === 360 && document.documentElement.scrollWidth <= innerWidth && ([...document.querySelectorAll('#lookup a')].at(-1).focus(), true)`)
	page.do(chromedp.KeyEvent(kb.Tab))
	page.until(`document.activeElement.closest('#regions')`)

	page.until(`sessionStorage.clear() || true`)
	page.unlock(readKey)
	page.visit("find=1001")
	page.sees("#lookup .state", "searching")
	page.sees("#status", "read-only")
	page.until(`![...document.querySelectorAll('button')].some(button => button.checkVisibility())`)
}
