package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progress is a bar on standard error, if that is a terminal.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(label string, total int) progress {
	return progress{progressbar.NewOptions(max(total, 1),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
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
