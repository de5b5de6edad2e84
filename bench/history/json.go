package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

// maxPageBytes leaves room for the API's longest list of matches.
const maxPageBytes = 256 << 20

// A match is what a history needs of one of Muster's own.
type match struct {
	ID      string
	EndedAt time.Time `json:"ended_at"`
	Teams   []struct {
		Name          string
		Players, Left []struct{ ID, Ticket string }
	}
	Result *domain.Result
}

// A record is a game, a match, or a page of the API's list of matches.
type record struct {
	game    entry
	matches []match // not nil for the last two
}

func readRecord(d *decode.Decoder, text []byte) (r record) {
	if bytes.Contains(text, []byte(`"players"`)) || bytes.Contains(text, []byte(`"matches"`)) {
		var own struct {
			match
			Matches []match
		}
		if json.Unmarshal(text, &own) == nil && len(own.Teams) > 0 {
			return record{matches: []match{own.match}}
		} else if own.Matches != nil {
			if err := json.Unmarshal(text, &own); err != nil {
				r.game.err = domain.ErrInvalid.Errorf("not a list of matches: %v", err)
			}
			return record{r.game, own.Matches}
		}
	}
	r.game.Game, r.game.err = d.Game(text)
	return r
}

// readJSON returns a file's games and matches in its order.
func readJSON(r io.Reader) (entries []entry, warnings []string, err error) {
	parse := func(d *decode.Decoder, rec trace.Record) (record, error) { return readRecord(d, rec.Text), nil }
	file, err := trace.Read(r, maxPageBytes, parse)
	entries = make([]entry, 0, len(file.Items))
	unfinished := 0
	for i, rec := range file.Items {
		if rec.matches == nil || rec.game.err != nil {
			line := file.Lines[i]
			entries = append(entries, entry{Game: rec.game.Game, line: line, err: trace.AtLine(line, rec.game.err)})
			continue
		}
		for _, m := range rec.matches {
			if m.Result == nil {
				unfinished++
			} else {
				entries = append(entries, m.entry(file.Lines[i]))
			}
		}
	}
	if unfinished > 0 {
		file.Warnings = append(file.Warnings, fmt.Sprintf("%d matches have no result, and are left out", unfinished))
	}
	return entries, file.Warnings, err
}

func (m match) entry(line int) entry {
	e := entry{Game: decode.Game{ID: m.ID, Result: *m.Result}, line: line, at: m.EndedAt}
	for _, team := range m.Teams {
		var ids []string
		parties := map[string]int{} // by ticket
		for _, seat := range slices.Concat(team.Players, team.Left) {
			ids = append(ids, seat.ID)
			if party, known := parties[seat.Ticket]; known {
				e.Parties[party] = append(e.Parties[party], seat.ID)
			} else if seat.Ticket != "" {
				parties[seat.Ticket] = len(e.Parties)
				e.Parties = append(e.Parties, []string{seat.ID})
			}
		}
		for _, seat := range team.Left {
			if !slices.Contains(e.Result.Leavers, seat.ID) {
				e.Result.Leavers = append(e.Result.Leavers, seat.ID)
			}
		}
		e.Teams = append(e.Teams, ids)
		e.Sides = append(e.Sides, team.Name)
	}
	e.check()
	return e
}
