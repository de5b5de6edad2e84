// Package harness runs experiments on the real engine in virtual time:
// replays, simulations, studies, tuning and the comparison of layouts. The same seed
// gives the same figures, but for those that time the machine.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package harness

import (
	"encoding/json"
	"io"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
)

// mostSeeds bounds the runs of one setting.
const mostSeeds = 100

// Options are what every experiment takes.
type Options struct {
	Seed uint64
	// Progress, if set, hears that so many of a stage's steps are done. Calls never overlap.
	Progress func(stage string, done, total int)
}

// A Result is what an experiment found.
type Result struct {
	page report.Page
	text func(io.Writer) error
	json json.Marshaler
}

func resultOf(title string, sections ...report.Section) *Result {
	page := report.Page{Title: title, Sections: sections}
	return &Result{page, page.WriteText, page}
}

// WriteText prints the result for a person.
func (r *Result) WriteText(w io.Writer) error { return r.text(w) }

// WriteJSON prints the result for a program.
func (r *Result) WriteJSON(w io.Writer) error { return report.WriteJSON(w, r.json) }

// WriteReport fills a directory with index.html, which works offline, and with the data as CSV and the plots as PNG.
func (r *Result) WriteReport(dir string) error { return r.page.WriteDir(dir) }

func checkSeeds(seeds int) error {
	if seeds < 1 || seeds > mostSeeds {
		return domain.ErrInvalid.Errorf("%d is not from 1 to %d", seeds, mostSeeds).In("seeds")
	}
	return nil
}
