package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/dates"
	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

// mostWarnings is how many of one kind are spelled out.
const mostWarnings = 10

// A Format says how to read a history. The zero value reads JSON, or CSV with a row for each player and game.
type Format struct {
	// Columns gives the file's own names for the columns that docs/ratings.md lists.
	// With winner and loser, the file has a row for each duel.
	Columns map[string]string
	// Teams names each team's columns of players, in CSV with a row for each game.
	Teams [][]string
	// Scores names a column for each of those teams, and Result one that says how the first of two did.
	Scores []string
	Result string
	// Sides has the name of each of those teams' side, such as home and away.
	Sides []string
	// Dates is "dmy" or "mdy", for a file that does not show how to read a date such as 3/4/2025.
	Dates string
	// SkipBad passes over a game that cannot be rated, where it would be an error.
	SkipBad bool
}

// A History is games that can be rated, the oldest first.
type History struct {
	games   []*decode.Game
	skipped int
}

// An entry is a game of a file, or what is wrong with it.
type entry struct {
	decode.Game
	line int
	at   time.Time
	err  error
}

// Read reads a history, as docs/ratings.md describes it. The warnings are about what it passed over.
func (f Format) Read(r io.Reader) (h *History, warnings []string, err error) {
	if !slices.Contains([]dates.Order{"", dates.DayFirst, dates.MonthFirst}, dates.Order(f.Dates)) {
		return nil, nil, domain.ErrInvalid.Errorf("--dates: %q is not one of dmy, mdy", f.Dates)
	}
	entries, warnings, err := f.readEntries(r)
	if err != nil {
		return nil, nil, err
	}
	if err := readDates(entries, dates.Order(f.Dates)); err != nil {
		return nil, nil, err
	}
	kept, more, err := ratable(entries, f.SkipBad)
	if err != nil {
		return nil, nil, err
	}
	warnings = slices.Concat(warnings, more, warnOfLookalikes(kept), warnOfMistypedSides(kept))
	slices.SortStableFunc(kept, func(a, b *entry) int { return a.at.Compare(b.at) })
	h = &History{games: make([]*decode.Game, len(kept))}
	for i, e := range kept {
		h.games[i] = &e.Game
	}
	for i := range entries {
		if entries[i].err != nil {
			h.skipped++
		}
	}
	return h, warnings, nil
}

func (f Format) readEntries(r io.Reader) (entries []entry, warnings []string, err error) {
	text := bufio.NewReader(sheet.Decode(r))
	start, _ := text.Peek(text.Size()) // an error comes again with the first read
	start = bytes.TrimSpace(start)
	isJSON := len(start) > 0 && (start[0] == '{' || start[0] == '[')
	rowAGame := len(f.Teams)+len(f.Scores)+len(f.Sides) > 0 || f.Result != "" || f.namesDuels()
	switch forCSV := rowAGame || len(f.Columns) > 0; {
	case isJSON && forCSV:
		return nil, nil, domain.ErrInvalid.Errorf(
			"--columns, --team, --score, --result and --sides are for CSV, and this file is JSON")
	case isJSON, len(start) == 0 && !forCSV:
		return readJSON(text)
	case rowAGame:
		return f.readGameRows(text)
	}
	return f.readPlayerRows(text)
}

// readDates gives each entry its time. One that has none stays with the entry before it.
func readDates(entries []entry, order dates.Order) error {
	texts := make([]string, len(entries))
	for i := range entries {
		texts[i] = entries[i].At
	}
	column, err := dates.Read(texts, order)
	if open, ok := errors.AsType[*dates.OrderError](err); ok {
		return trace.AtLine(entries[open.Index].line, domain.ErrInvalid.Errorf("%v; give --dates dmy or --dates mdy", open))
	}
	var previous time.Time
	for i, date := range column {
		e := &entries[i]
		switch {
		case date.Err != nil && e.err == nil:
			e.err = trace.AtLine(e.line, domain.ErrInvalid.Errorf("%v", date.Err).In("at"))
		case !date.Time.IsZero():
			e.at = date.Time
			previous = date.Time
		case e.at.IsZero():
			e.at = previous
		}
	}
	return err
}

// ratable returns the entries that can be rated, with each id once.
func ratable(entries []entry, skipBad bool) (kept []*entry, warnings []string, err error) {
	first := map[string]int{}
	repeats := 0
	skipped := 0
	for i := range entries {
		e := &entries[i]
		switch line := first[e.ID]; {
		case e.err != nil && !skipBad:
			if slices.ContainsFunc(entries, func(e entry) bool { return e.err == nil }) {
				return nil, nil, fmt.Errorf("%w (--skip-bad passes over such games)", e.err)
			}
			return nil, nil, e.err
		case e.err != nil:
			skipped++
			if skipped <= mostWarnings {
				warnings = append(warnings, fmt.Sprintf("%v; the game is skipped", e.err))
			}
		case line == 0 || e.ID == "":
			first[e.ID] = e.line
			kept = append(kept, e)
		default:
			repeats++
			if repeats <= mostWarnings {
				warnings = append(warnings,
					fmt.Sprintf("line %d: game %q repeats line %d, and counts once", e.line, e.ID, line))
			}
		}
	}
	if repeats > mostWarnings {
		warnings = append(warnings, fmt.Sprintf("%d more games are repeats, and count once", repeats-mostWarnings))
	}
	if skipped > 0 {
		warnings = append(warnings, fmt.Sprintf("skipped %d bad games in all", skipped))
	}
	return kept, warnings, nil
}

// check holds a game that did not come through the decoder to what that asks of one.
func (e *entry) check() {
	if e.err == nil {
		e.err = trace.AtLine(e.line, e.Check())
	}
}
