package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func onTerminal() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

// A progress is a bar on standard error, if that is a terminal.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(label string, total int) progress {
	return progress{progressbar.NewOptions(max(total, 1),
		progressbar.OptionSetVisibility(onTerminal()),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(label),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(),
	)}
}

// A bar that cannot be drawn is no reason to stop, so these drop its errors.

func (p progress) add(n int) { _ = p.bar.Add(n) }
func (p progress) clear()    { _ = p.bar.Clear() }
func (p progress) finish()   { _ = p.bar.Finish() }

// A tally shows progress as a bar on a terminal, and elsewhere as a line now and then.
type tally struct {
	format      string // of the line, from the two counts
	mu          sync.Mutex
	bar         progress
	done, total int
	told        time.Time
}

func (t *tally) add(n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += n
	t.bar.add(n)
	if time.Since(t.told) > 2*time.Second && !onTerminal() {
		t.told = time.Now()
		fmt.Fprintf(os.Stderr, t.format+"\n", t.done, t.total)
	}
}

// showStages draws a bar for each stage on a terminal, and elsewhere prints a line as each one starts.
func showStages() func(stage string, done, total int) {
	var bar progress
	shown := 0
	return func(stage string, done, total int) {
		if done == 0 {
			bar = newProgress(stage, total)
			shown = 0
			if !onTerminal() {
				fmt.Fprintln(os.Stderr, "running", stage)
			}
		}
		bar.add(done - shown)
		shown = done
	}
}
