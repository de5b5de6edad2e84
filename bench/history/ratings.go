package history

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

// ReadRatings reads CSV with the columns id and mmr, and optionally games and uncertainty. Names has the file's own
// for any of those. An error names the first bad line. A row that repeats another exactly counts once, with a warning.
func ReadRatings(r io.Reader, names map[string]string) (players []domain.PlayerRating, warnings []string, err error) {
	s, columns, err := openRatings(r, names)
	if err != nil {
		return nil, nil, err
	}
	type sighting struct{ line, index int }
	seen := make(map[string]sighting, len(s.Rows))
	repeats := 0
	for _, row := range s.Rows {
		p, err := columns.read(row)
		if err != nil {
			return nil, nil, err
		}
		first, repeated := seen[p.ID]
		switch {
		case !repeated:
			seen[p.ID] = sighting{row.Line, len(players)}
			players = append(players, p)
		case players[first.index] != p:
			return nil, nil, row.Errorf("%q has another rating on line %d; keep one of the two", p.ID, first.line)
		default:
			repeats++
		}
	}
	if err := refuseTotal(players, func(id string) int { return seen[id].line }); err != nil {
		return nil, nil, err
	}
	if repeats > 0 {
		warnings = append(warnings, fmt.Sprintf("%d rows repeat an earlier one, and count once", repeats))
	}
	return players, warnings, nil
}

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum|average|avg|mean):?$`)

// refuseTotal returns an error, with its line, if the last of some rows is no player but their total.
func refuseTotal(players []domain.PlayerRating, lineOf func(id string) int) error {
	if !endsInTotal(players) {
		return nil
	}
	id := players[len(players)-1].ID
	last := sheet.Row{Line: lineOf(id)}
	return last.Errorf("%q sums up the rows above it; take it out, or move it up if it is a player", id)
}

// endsInTotal reports whether the last row is a spreadsheet's sum or mean of the others, by both its name and its
// figure.
func endsInTotal(players []domain.PlayerRating) bool {
	n := len(players) - 1
	if n < 2 || !totalLabel.MatchString(players[n].ID) {
		return false
	}
	sum := 0.0
	for _, p := range players[:n] {
		sum += p.MMR
	}
	return math.Abs(players[n].MMR-sum) <= 0.5 || math.Abs(players[n].MMR-sum/float64(n)) <= 0.5 // it may be shown rounded
}

type ratingColumns struct{ id, mmr, games, uncertainty, placed sheet.Column }

func openRatings(r io.Reader, h headings) (*table, ratingColumns, error) {
	if err := h.check([]string{"id", "mmr", "games", "uncertainty", "placed"}, "a file of ratings"); err != nil {
		return nil, ratingColumns{}, err
	}
	t, err := readTable(sheet.Decode(r), h, []sheet.Need{{h.of("id")}, {h.of("mmr")}}, ratingsAdvice)
	if err != nil {
		return nil, ratingColumns{}, err
	}
	columns := ratingColumns{
		id: t.texts(h.of("id")), mmr: t.numbers(h.of("mmr")),
		games: t.numbers(h.of("games")), uncertainty: t.numbers(h.of("uncertainty")),
		placed: t.numbers(h.of("placed")),
	}
	return t, columns, t.err
}

func (c ratingColumns) read(row sheet.Row) (p domain.PlayerRating, err error) {
	number := func(column sheet.Column, most float64) float64 {
		if err != nil || column != c.mmr && column.Blank(row) {
			return 0
		}
		var n float64
		n, err = column.Number(row)
		if err == nil && (n < 0 || n > most) {
			err = row.Errorf("%s: %v is not from 0 to %.0f", column.Name, n, most)
		}
		return n
	}
	p.ID, err = c.id.ID(row)
	p.MMR, p.Uncertainty = number(c.mmr, domain.MaxMMR), number(c.uncertainty, domain.MaxMMR)
	games := number(c.games, math.MaxInt32)
	p.Placed = number(c.placed, 1) > 0
	p.Provisional = games == 0 && !c.games.Blank(row) && !p.Placed
	p.Games = int(games)
	if err == nil && games != math.Trunc(games) {
		err = row.Errorf("%s: %v is not a whole number", c.games.Name, games)
	}
	return p, err
}

// WriteRatings writes what [ReadRatings] reads back to the same effect. A player who is placed with no games has a
// blank for those, and if any is placed with too few, there is a column placed.
// An id that a spreadsheet would run as a formula gets an apostrophe in front.
func WriteRatings(w io.Writer, players []domain.PlayerRating) error {
	exact := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	header := []string{"id", "mmr", "games", "uncertainty", "placed"}
	if !slices.ContainsFunc(players, func(p domain.PlayerRating) bool { return p.Placed && p.Games > 0 }) {
		header = header[:len(header)-1]
	}
	rows := [][]string{header}
	for _, p := range players {
		games, placed := strconv.Itoa(p.Games), ""
		if p.SetsPlaced() {
			placed = "1"
			if p.Games == 0 {
				games = ""
			}
		}
		row := []string{sheet.Guard(p.ID), exact(p.MMR), games, exact(p.Uncertainty), placed}
		rows = append(rows, row[:len(header)])
	}
	return csv.NewWriter(w).WriteAll(rows)
}
