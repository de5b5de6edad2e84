//go:build !race

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const markupName = `<img src=x onerror=alert(1)>`

func TestTheDashboardFollowsTheDemoThroughARestart(t *testing.T) {
	t.Parallel()
	page := openTab(t)
	s := startSite(t, "", "demo", "--listen", "127.0.0.1:0")
	page.do(chromedp.Navigate("http://" + s.address + "/#queue=ranked&region=KR"))
	page.seesMatchesArrive()
	page.until(`document.querySelector('#plane .cell.left')`)
	page.sees("#roles li", "sup")
	if !testing.Short() { // a ticket waits as long as a real player's would
		page.playsAMatch()
	}

	page.resize(360, 740)
	page.until(`document.documentElement.scrollWidth <= innerWidth`)
	page.wantsQuietConsole()

	s.stop()
	page.sees("#status", "Disconnected")
	page.sees("#outage", "These figures are from")
	if testing.Short() { // a second demo shows more of the page, but nothing new of the service
		return
	}
	startSite(t, "", "demo", "--listen", s.address)
	page.sees("#status", "Live")
	page.sees("#lookup", "Not found")
	page.seesMatchesArrive()
	// No page can keep Chromium from logging the connections that failed while the server was away.
	if rest := slices.DeleteFunc(page.console(), func(text string) bool { return strings.Contains(text, "net::ERR_") }); len(rest) > 0 {
		t.Errorf("the console has %q", rest)
	}
}

func TestTheDashboardAsksForTheKeyAndRunsAnEmptyService(t *testing.T) {
	t.Parallel()
	page, rules := openTab(t), filepath.Join(t.TempDir(), "rules.yaml")
	if err := os.WriteFile(rules, []byte("queues: {duel: {team_size: 1, max_party: 1, ready_check: 5m}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := startSite(t, "secret", "serve", "--listen", "127.0.0.1:0", "--rules", rules)
	page.do(chromedp.Navigate("http://" + s.address))
	page.enter("#unlock input", "wrong"+kb.Enter)
	page.sees("#unlock .error", "did not accept")
	page.enter("#unlock input", "secret"+kb.Enter)
	page.sees("#regions", "No tickets yet")

	page.enter("#enqueue [name=new_region]", "a/b?c#d&e"+kb.Enter)
	page.sees("#lookup .why", "Could meet")
	page.sees("#plane", "A/B?C#D&E · 1 ticket")
	page.until(`document.querySelector('#roles').hidden`)
	page.enter("#lookup [data-action=cancel]", kb.Enter)
	page.sees("#lookup .state", "Cancelled")

	page.enter("#enqueue [name=name]", "Left"+kb.Enter)
	page.sees("#lookup .members", "Left")
	first := page.until(`document.querySelector('#lookup .ticket code').textContent`)
	page.enter("#enqueue [name=name]", "Right"+kb.Enter)
	page.sees("#lookup .members", "Right")
	page.enter("#lookup [data-action=accept]", kb.Enter)
	page.enter("#search input", first+kb.Enter)
	page.sees("#lookup .members", "Left")
	page.enter("#lookup [data-action=accept]", kb.Enter)
	page.sees("#lookup .state", "Matched")

	page.do(chromedp.KeyEvent(kb.Escape))
	page.until(`document.querySelector('#lookup').hidden`)
	page.do(chromedp.Reload())
	page.sees("#matches .seat", "Right")
	page.wantsQuietConsole()
}

// playsAMatch queues in the demo, and looks its match and another player up.
func (b *tab) playsAMatch() {
	b.t.Helper()
	b.enter("#enqueue [name=name]", markupName+kb.Enter)
	b.sees("#lookup .members", markupName)
	b.sees("#lookup .ticket .state", "Matched")
	b.sees("#lookup .seat.mine", markupName)
	b.until(`document.querySelectorAll('#lookup .seat').length === 10 && !document.querySelector('main img')`)

	match, player := b.until(`document.querySelector('#lookup .match').dataset.id`), b.until(`document.querySelector('#lookup .seat:not(.mine) a').textContent`)
	b.searches(player)
	b.sees("#lookup .player", player)
	b.searches(match)
	b.until(`!document.querySelector('#lookup .player')`)
	b.sees("#lookup .seat", markupName)
}

func (b *tab) seesMatchesArrive() {
	b.t.Helper()
	const newest = `document.querySelector('#matches .match')?.dataset.id`
	b.until(fmt.Sprintf(`%s > %q`, newest, b.until(newest))) // ids sort by time
}

func (b *tab) wantsQuietConsole() {
	b.t.Helper()
	if complaints := b.console(); len(complaints) > 0 {
		b.t.Errorf("the console has %q", complaints)
	}
}

// searches goes by keyboard alone. Unlike a real keyboard, chromedp types the slash even though the page has taken it.
func (b *tab) searches(id string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent("/" + kb.Backspace + id + kb.Enter))
}
