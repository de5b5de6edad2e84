package history

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

const ratingsAdvice = "a file of ratings starts with the line id,mmr,games,uncertainty, of which the last two are optional, and goes on as p1,1523.5,40,120"

// ReadRatings reads CSV with the columns id and mmr, and optionally games and uncertainty. An
// error names the first bad line. A row that repeats another exactly counts once, with a warning.
func ReadRatings(r io.Reader) (players []Player, warnings []string, err error) {
	s, err := sheet.Read(sheet.Decode(r), []sheet.Need{{"id"}, {"mmr"}}, ratingsAdvice)
	if err != nil {
		return nil, nil, err
	}
	columns, err := ratingColumnsOf(s)
	if err != nil {
		return nil, nil, err
	}
	type sighting struct{ line, index int }
	seen, repeats := make(map[string]sighting, len(s.Rows)), 0
	for _, row := range s.Rows {
		p, err := columns.read(row)
		if err != nil {
			return nil, nil, err
		}
		if first, repeated := seen[p.ID]; !repeated {
			seen[p.ID], players = sighting{row.Line, len(players)}, append(players, p)
		} else if repeats++; players[first.index] != p {
			return nil, nil, row.Errorf("%q has another rating on line %d; keep one of the two", p.ID, first.line)
		}
	}
	if repeats > 0 {
		warnings = append(warnings, fmt.Sprintf("%d rows repeat an earlier one, and count once", repeats))
	}
	return players, warnings, nil
}

type ratingColumns struct{ id, mmr, games, uncertainty sheet.Column }

func ratingColumnsOf(s *sheet.Sheet) (c ratingColumns, _ error) {
	var errs [4]error
	c.id, errs[0] = s.Column("id")
	c.mmr, errs[1] = s.Numbers("mmr")
	c.games, errs[2] = s.Numbers("games")
	c.uncertainty, errs[3] = s.Numbers("uncertainty")
	return c, cmp.Or(errs[:]...)
}

func (c ratingColumns) read(row sheet.Row) (p Player, err error) {
	number := func(column sheet.Column, most float64) float64 {
		if err != nil || column != c.mmr && column.Blank(row) {
			return 0
		}
		var n float64
		if n, err = column.Number(row); err == nil && (n < 0 || n > most) {
			err = row.Errorf("%s: %v is not from 0 to %.0f", column.Name, n, most)
		}
		return n
	}
	p.ID, err = c.id.ID(row)
	p.MMR, p.Uncertainty = number(c.mmr, domain.MaxMMR), number(c.uncertainty, domain.MaxMMR)
	games := number(c.games, math.MaxInt32)
	if p.Games = int(games); err == nil && games != math.Trunc(games) {
		err = row.Errorf("games: %v is not a whole number", games)
	}
	return p, err
}

// WriteRatings writes what [ReadRatings] reads back the same, and stops at the first error.
// An id that a spreadsheet would run as a formula gets an apostrophe in front.
func WriteRatings(w io.Writer, players iter.Seq2[Player, error]) error {
	out := csv.NewWriter(w)
	exact := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	if err := out.Write([]string{"id", "mmr", "games", "uncertainty"}); err != nil {
		return err
	}
	for p, err := range players {
		if err == nil {
			err = out.Write([]string{sheet.Guard(p.ID), exact(p.MMR), strconv.Itoa(p.Games), exact(p.Uncertainty)})
		}
		if err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
