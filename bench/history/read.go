package history

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

// mostWarnings is how many of one kind are spelled out.
const mostWarnings = 10

// A Format says how to read a history. The zero value reads JSON, or CSV with a row for each player and game.
type Format struct {
	// Columns gives the file's own names for game, player, team, rank, score and won.
	Columns map[string]string
	// Teams names each team's columns of players, in CSV with a row for each game. Scores names a column for each team.
	Teams  [][]string
	Scores []string
	// SkipBad passes over a game that cannot be rated, where it would be an error.
	SkipBad bool
}

// An entry is a game of a file, or what is wrong with it.
type entry struct {
	decode.Game
	line int
	err  error
}

// A reading is the games to rate, and what was passed over.
type reading struct {
	games    []decode.Game
	skipped  int
	warnings []string
}

func (f Format) read(r io.Reader) (got reading, err error) {
	text := bufio.NewReader(sheet.Decode(r))
	start, _ := text.Peek(text.Size()) // an error comes again with the first read
	start = bytes.TrimSpace(start)
	forCSV := len(f.Columns)+len(f.Teams)+len(f.Scores) > 0
	var entries []entry
	switch isJSON := len(start) == 0 || start[0] == '{' || start[0] == '['; {
	case isJSON && forCSV:
		err = domain.ErrInvalid.Errorf("--columns, --team and --score are for CSV, and this file is JSON or empty")
	case isJSON:
		entries, got.warnings, err = readJSON(text)
	case len(f.Teams)+len(f.Scores) > 0:
		entries, err = f.readGameRows(text)
	default:
		entries, err = f.readPlayerRows(text)
	}
	if err != nil {
		return got, err
	}
	return got, got.keep(entries, f.SkipBad)
}

// keep takes the games that are sound, and each id once.
func (r *reading) keep(entries []entry, skipBad bool) error {
	first, repeats := map[string]int{}, 0
	for _, e := range entries {
		switch line := first[e.ID]; {
		case e.err != nil && !skipBad:
			if slices.ContainsFunc(entries, func(e entry) bool { return e.err == nil }) {
				return fmt.Errorf("%w (--skip-bad passes over such games)", e.err)
			}
			return e.err
		case e.err != nil:
			if r.skipped++; r.skipped <= mostWarnings {
				r.warnings = append(r.warnings, fmt.Sprintf("%v; the game is skipped", e.err))
			}
		case line == 0 || e.ID == "":
			first[e.ID], r.games = e.line, append(r.games, e.Game)
		default:
			if repeats++; repeats <= mostWarnings {
				r.warnings = append(r.warnings, fmt.Sprintf("line %d: game %q repeats line %d, and counts once", e.line, e.ID, line))
			}
		}
	}
	if repeats > mostWarnings {
		r.warnings = append(r.warnings, fmt.Sprintf("%d more games are repeats, and count once", repeats-mostWarnings))
	}
	if r.skipped > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("skipped %d bad games in all", r.skipped))
	}
	return nil
}

// check holds a game that did not come through the decoder to what that asks of one.
func (e *entry) check() {
	if e.err == nil {
		e.err = trace.AtLine(e.line, e.Check())
	}
}
