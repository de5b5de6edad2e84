package history

import (
	"io"
	"slices"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

// A teamColumns is one team of a history with a row for each game.
type teamColumns struct {
	players []sheet.Column
	score   sheet.Column
}

func (f Format) readGameRows(r io.Reader) ([]entry, error) {
	if len(f.Teams) < 2 || len(f.Scores) != len(f.Teams) || len(f.Columns) > 0 {
		return nil, domain.ErrInvalid.Errorf("one row a game needs two or more of --team, a --score column for each, and no --columns, as in --team a1,a2 --team b1,b2 --score sa,sb")
	}
	var needs []sheet.Need
	for _, name := range append(slices.Concat(f.Teams...), f.Scores...) {
		needs = append(needs, sheet.Need{name})
	}
	s, err := sheet.Read(r, needs, "--team and --score must name columns of the file")
	if err != nil {
		return nil, err
	}
	teams := make([]teamColumns, len(f.Teams))
	for t, names := range f.Teams {
		if teams[t].score, err = s.Numbers(f.Scores[t]); err != nil {
			return nil, err
		}
		teams[t].players = make([]sheet.Column, len(names))
		for i, name := range names {
			if teams[t].players[i], err = s.Column(name); err != nil {
				return nil, err
			}
		}
	}
	entries := make([]entry, len(s.Rows))
	for i, row := range s.Rows {
		entries[i].line = row.Line
		entries[i].err = fillFromRow(&entries[i], row, teams)
		entries[i].check()
	}
	return entries, nil
}

// fillFromRow leaves out a blank seat, and a team that is blank altogether.
func fillFromRow(e *entry, row sheet.Row, teams []teamColumns) error {
	var scores []float64
	for _, team := range teams {
		var ids []string
		for _, column := range team.players {
			if !column.Blank(row) {
				id, err := column.ID(row)
				if err != nil {
					return err
				}
				ids = append(ids, id)
			}
		}
		if ids == nil && team.score.Blank(row) {
			continue
		}
		score, err := team.score.Number(row)
		if err != nil {
			return err
		}
		e.Teams, scores = append(e.Teams, ids), append(scores, score)
	}
	if e.Result = resultOf(scores); len(scores) < 2 {
		return row.Errorf("a game needs two teams, and this row has %d", len(scores))
	}
	return nil
}
