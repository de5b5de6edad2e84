//go:build unix && !race

package cluster_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/muster/muster/actors/internal/servertest"
)

// browse opens a node's dashboard in Chromium, and returns a way to wait until a script is true there.
func browse(t *testing.T, n *node) (await func(script string)) {
	servertest.Need(t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root, Chromium will not start with one
	ctx, quit := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	must(0, chromedp.Do(ctx, chromedp.Navigate("http://"+n.api)))
	return func(script string) {
		t.Helper()
		servertest.Await(t, script, func() bool { return must(chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+script+")"))) })
	}
}

func TestABrowserRidesOutTheDatabasesRestartAndSeesWhichNodeIsAway(t *testing.T) {
	slow(t)
	t.Parallel()
	f := newFleet(t).launch()
	f.park(regions)
	owner, _ := f.busiest()
	via := f.others(owner)[0]
	await := browse(t, via)
	await(fmt.Sprintf(`document.querySelector('#regions').innerText.includes('on %s')`, owner.address))

	via.insist("POST", "/v1/tickets", ticket("followed", "followed", "elsewhere"), nil)
	const follow = `(seen => {
		const events = new EventSource('v1/tickets/followed/events');
		for (const type of ['stream.ended', 'ticket.searching', 'ticket.cancelled']) events.addEventListener(type, () => seen.push(type));
		return seen;
	})([])`
	await(`(window.early ??= ` + follow + `).includes('ticket.searching')`)
	f.postgres.Crash()
	await(`(window.late ??= ` + follow + `).includes('stream.ended')`)
	f.postgres.Start()
	via.insist("DELETE", "/v1/tickets/followed", "", nil)
	await(`early.includes('ticket.cancelled') && late.includes('ticket.cancelled')`)

	f.settle()
	owner, owned := f.busiest()
	if owner == via {
		via = f.others(owner)[0]
		await = browse(t, via)
	}
	defer owner.toStore.Cut()()
	go via.send("POST", "/v1/tickets", ticket("stuck", "stuck", owned[0])) // so that its region waits for the store
	await(fmt.Sprintf(`[...document.querySelectorAll('#regions tr')].some(row => row.innerText.includes(%q) && row.innerText.includes('unreachable'))`, owned[0]))
}
