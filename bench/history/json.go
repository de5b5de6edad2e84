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
	Teams   []struct{ Players, Left []struct{ ID string } }
	Result  *domain.Result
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

// readJSON returns a file's games in its order, and then its matches in the order in which they ended.
func readJSON(r io.Reader) (entries []entry, warnings []string, err error) {
	file, err := trace.Read(r, maxPageBytes, func(d *decode.Decoder, rec trace.Record) (record, error) { return readRecord(d, rec.Text), nil })
	type ending struct {
		entry
		at time.Time
	}
	var endings []ending
	unfinished := 0
	for i, rec := range file.Items {
		if rec.matches == nil || rec.game.err != nil {
			entries = append(entries, entry{rec.game.Game, file.Lines[i], trace.AtLine(file.Lines[i], rec.game.err)})
			continue
		}
		for _, m := range rec.matches {
			if m.Result == nil {
				unfinished++
			} else {
				endings = append(endings, ending{m.entry(file.Lines[i]), m.EndedAt})
			}
		}
	}
	slices.SortStableFunc(endings, func(a, b ending) int { return a.at.Compare(b.at) })
	for _, e := range endings {
		entries = append(entries, e.entry)
	}
	if unfinished > 0 {
		file.Warnings = append(file.Warnings, fmt.Sprintf("%d matches have no result, and are left out", unfinished))
	}
	return entries, file.Warnings, err
}

func (m match) entry(line int) entry {
	e := entry{Game: decode.Game{ID: m.ID, Teams: make([][]string, len(m.Teams)), Result: *m.Result}, line: line}
	for t, team := range m.Teams {
		for i, seat := range slices.Concat(team.Players, team.Left) {
			if e.Teams[t] = append(e.Teams[t], seat.ID); i >= len(team.Players) && !slices.Contains(e.Result.Leavers, seat.ID) {
				e.Result.Leavers = append(e.Result.Leavers, seat.ID)
			}
		}
	}
	e.check()
	return e
}
