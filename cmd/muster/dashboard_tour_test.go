//go:build unix && !race

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/muster/muster/domain"
)

const tourReadKey = "clé de lecture 鍵"

const tourRules = `queues:
  anywhere: {sites: ["*"]}
  brief: {team_size: 1, max_party: 1, tick: 10ms, timeout: 100ms}
  chess: {team_size: 1, max_party: 1, sides: [white, black], tick: 10ms, patience: 1ms, placement_games: 2, tiers: [{name: Pawn, from: 0}, {name: Rook, from: 1700}]}
  coop: {teams: 1, team_size: 2, max_party: 2, tick: 10ms, patience: 1ms}
  doubles: {team_size: 2, max_party: 2, tick: 10ms, patience: 1ms, tags: {build: new}, constraints: [{same: build}]}
  duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms}
  pairs: {team_size: 2, max_party: 2, tick: 10ms, patience: 1ms, rating: elo}
  ranked: {layout: grid}
  royale: {teams: 8, team_size: 2, max_party: 2, tick: 10ms, patience: 1ms, min_teams: 6, min_team_size: 1}
  shooter: {roles: [frontline-defender], max_party: 1, tick: 10ms, patience: 1ms, rating: elo, rating_by_role: true}
  shut: {open: false}
  world: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, sites: [iad, fra], constraints: [{same: version}, {overlap: modes}, {near: hero_level, max: 5}]}
`

// A tour is one browser on one service with queues of every kind, which many checks share.
type tour struct {
	*tab
	service *server
	loads   int
}

func TestTheDashboardSuitsEveryGame(t *testing.T) {
	t.Parallel()
	s := newServer(t, tourRules)
	s.env = []string{"MUSTER_READ_KEY=" + tourReadKey}
	s.start().seedTour()
	page := &tour{tab: openTab(t), service: s}
	page.do(chromedp.Navigate(s.url))
	page.unlock(serverKey)
	for _, check := range []struct {
		name string
		run  func(*tour)
	}{
		{"figures suit each game", figuresSuitEachGame}, // first, since figures last five minutes
		{"the URL decides the region", theURLDecidesTheRegion},
		{"the form follows the region and keeps what was typed", theFormFollowsTheRegion},
		{"a new region is made only on purpose", aNewRegionIsMadeOnPurpose},
		{"a closed queue is no outage", aClosedQueueIsNoOutage},
		{"the form starts from real tags", theFormStartsFromRealTags},
		{"a ticket searches several queues", aTicketSearchesSeveralQueues},
		{"the plane can be read with any sites", thePlaneCanBeReadWithAnySites},
		{"the table shows every row and keeps the focus", theTableShowsEveryRow},
		{"a search tells apart what shares an id", aSearchTellsApartWhatSharesAnID},
		{"a match shows its teams and its result", aMatchShowsItsTeamsAndResult},
		{"a player shows results, roles and tiers", aPlayerShowsResultsRolesAndTiers},
		{"a player's last search outlasts its ticket", aPlayerKeepsTheirLastSearch},
		{"a hopeless ticket is told so", aHopelessTicketIsToldSo},
		{"given teams are marked", givenTeamsAreMarked},
		{"ratings show tiers and learning", ratingsShowTiersAndLearning},
		{"versions of the rules are compared", versionsOfTheRulesAreCompared},
		{"history is plotted", historyIsPlotted},
		{"a plot breaks where there are no figures", aPlotBreaksWhereThereAreNoFigures},
		{"a favourite among many teams is plotted", aFavouriteAmongManyTeamsIsPlotted},
		{"the banner counts only those whom an outage holds up", theBannerCountsOnlyThoseWhomAnOutageHoldsUp},
		{"nothing is cut off or raw", nothingIsCutOffOrRaw},
		{"a phone has the panels on its screen", aPhoneHasThePanelsOnItsScreen},
		{"staff sign out, and in to look only", staffSignOutAndIn},
	} {
		t.Run(check.name, func(step *testing.T) {
			page.t, s.T = step, step
			page.resize(1440, 1000)
			check.run(page)
		})
	}
	page.t, s.T = t, t
	for _, text := range page.console() {
		if !strings.Contains(text, "status of 503") { // of the closed queue, which Chromium logs whatever the page does
			t.Errorf("the console has %q", text)
		}
	}
}

// seedTour has a match or a waiting ticket in most queues.
func (s *server) seedTour() {
	s.queueUp("coop", "coop", "eu", person("c1"), person("c2"))
	s.queueUp("pairs", "left", "eu", person("l1"), person("l2"))
	s.queueUp("pairs", "right", "eu", person("r1"), person("r2"))
	s.win("left")
	s.queueUp("chess", "pawn", "eu", person("novice"))
	s.queueUp("chess", "rook", "eu", person("learner"))
	s.win("pawn")
	ask[struct{}](s, 200, "PUT /v1/players/master/ratings/chess", `{"mmr":1900}`)
	for _, id := range []string{"tank", "AVeryLongNameThatNoLaneOfAMatchHasTheRoomFor"} {
		s.queueUp("shooter", "t-"+id, "eu", fmt.Sprintf(`"id":%q,"latency_ms":30,"primary_role":"fill"`, id))
	}
	s.win("t-tank")
	for i := range 6 {
		s.queueUp("royale", fmt.Sprint("t-royal", i), "eu", person(fmt.Sprint("royal", i)))
	}
	s.queueUp("ranked", "1001", "ap-southeast-1", person("someone"))
	s.queueUp("ranked", "theirs", "ap-southeast-2", person("1001"))
	s.queueUp("ranked", "far", "ap-southeast-2", `"id":"far-off","mmr":4900,"latency_ms":900,"primary_role":"mid"`)
	for _, version := range []string{markupName, "2"} {
		const worldly = `"id":"p%s","pings":{"iad":20,"fra":90},"tags":{"version":%[1]q,"modes":["crowns"],"hero_level":7}`
		s.queueUp("world", "v"+version, "", fmt.Sprintf(worldly, version))
	}
	for _, site := range tourSites {
		s.queueUp("anywhere", site, "", fmt.Sprintf(`"id":"at-%s","primary_role":"mid","pings":{%[1]q:20}`, site))
	}
}

var tourSites = []string{"fra", "iad", "gru", "syd", "australia-southeast2-local-zone-melbourne"}

func person(id string) string { return fmt.Sprintf(`"id":%q,"latency_ms":30,"primary_role":"mid"`, id) }

func (s *server) queueUp(queue, id, region string, players ...string) {
	s.Helper()
	const ticket = `{"id":%q,"queue":%q,"region":%q,"players":[{%s}]}`
	ask[domain.Ticket](s, 201, "POST /v1/tickets", fmt.Sprintf(ticket, id, queue, region, strings.Join(players, "},{")))
}

// win ends a ticket's match, as a win for its team.
func (s *server) win(ticket string) {
	s.Helper()
	matched := s.await(ticket, domain.TicketMatched)
	result := fmt.Sprintf(`{"winner":%d}`, matched.Seats[0].Team)
	ask[struct{}](s, 200, "POST /v1/matches/"+matched.MatchID+"/result", result)
}

// open loads the page afresh, as from a shared link.
func (b *tour) open(hash string) {
	b.t.Helper()
	b.loads++
	b.do(chromedp.Navigate(fmt.Sprintf("%s/?load=%d#%s", b.service.url, b.loads, hash)))
	b.sees("#status", "Live")
}

// visit goes elsewhere within the page, and waits until that is drawn.
func (b *tour) visit(hash string) {
	b.t.Helper()
	b.refreshAfter(fmt.Sprintf(`location.hash = %q`, hash))
}

// refresh waits for the page to draw figures that are newer than this call.
func (b *tour) refresh() {
	b.t.Helper()
	b.refreshAfter(`dispatchEvent(new Event('hashchange'))`)
}

func (b *tour) refreshAfter(script string) {
	b.t.Helper()
	b.until(`(() => {
		window.drawn = false;
		const watch = new MutationObserver(() => (window.drawn = true, watch.disconnect()));
		watch.observe(document.body, {attributeFilter: ['data-view']});
		` + script + `;
		return true;
	})()`)
	b.until(`drawn`)
}

// rowOf selects a region's link in the table.
func rowOf(queue, region string) string {
	return fmt.Sprintf(`#regions a[href*="queue=%s&region=%s"]`, queue, region)
}
