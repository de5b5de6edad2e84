//go:build !race

package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// A tab is a page in a real Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context

	mutex      sync.Mutex
	complaints []string // the console's warnings, errors and exceptions
}

func openTab(t *testing.T) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.WindowSize(1440, 1000), chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root, Chromium will not start with one
	)
	for _, flag := range []string{"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, giveUp := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(giveUp)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	b := &tab{t: t, ctx: ctx}
	b.do()
	messages := chromedp.Console(ctx)
	go func() {
		for m, err := range messages {
			if err == nil && slices.Contains([]chromedp.ConsoleType{"warning", "error", chromedp.ConsoleException}, m.Type) {
				b.mutex.Lock()
				b.complaints = append(b.complaints, m.Text)
				b.mutex.Unlock()
			}
		}
	}()
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// enter types over what a field holds.
func (b *tab) enter(selector, keys string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => e?.checkVisibility() && (e.focus(), e.select?.(), true))(document.querySelector(%q))`, selector))
	b.do(chromedp.KeyEvent(keys))
}

// until waits for an expression to be truthy, and returns it as text.
func (b *tab) until(expression string) string {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`String((`+expression+`) || '')`)); err != nil {
			b.t.Fatalf("%s: %v", expression, err)
		} else if value != "" {
			return value
		}
	}
	page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.body.innerText`))
	b.t.Fatalf("never true: %s\nconsole: %q\npage: %s", expression, b.console(), page)
	return ""
}

// sees waits for a visible element that has some text.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text))
}

func (b *tab) console() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.complaints)
}
