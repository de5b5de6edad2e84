//go:build !race

package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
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
	ctx, giveUp := context.WithTimeout(context.Background(), 9*time.Minute)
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

// reloading matches what Chromium says of a script whose page went away under it.
var reloading = regexp.MustCompile(`context was destroyed|Cannot find .*context|target navigated`)

// until waits for an expression to be truthy, and returns it as text.
func (b *tab) until(expression string) string {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`String((`+expression+`) || '')`))
		if err != nil && !reloading.MatchString(err.Error()) {
			b.t.Fatalf("%s: %v", expression, err)
		}
		if value != "" {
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

// lacks wants an element that is on show not to match a regular expression.
func (b *tab) lacks(selector, pattern string) {
	b.t.Helper()
	text := b.until(fmt.Sprintf(`(e => e?.checkVisibility() && e.innerText)(document.querySelector(%q))`, selector))
	if found := regexp.MustCompile(pattern).FindString(text); found != "" {
		b.t.Errorf("%s has %q in:\n%s", selector, found, text)
	}
}

// wants is for what must hold now, and not only in the end.
func (b *tab) wants(expression, want string) {
	b.t.Helper()
	if got := b.until(`'=' + (` + expression + `)`)[1:]; got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// press clicks an element, once it is on show.
func (b *tab) press(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => e?.checkVisibility() && (e.dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true})), true))(document.querySelector(%q))`, selector))
}

// choose picks an option of a select, once it has one of that value.
func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`((select, value) => {
		if (![...select?.options ?? []].some(option => option.value === value)) return false;
		select.value = value;
		return ['input', 'change'].map(type => select.dispatchEvent(new Event(type, {bubbles: true})));
	})(document.querySelector(%q), %q)`, selector, value))
}

// holds waits for a field to have a value.
func (b *tab) holds(selector, value string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.querySelector(%q)?.value === %q`, selector, value))
}

func (b *tab) resize(width, height int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
	b.until(fmt.Sprint(`innerWidth === `, width))
}

func (b *tab) console() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.complaints)
}
