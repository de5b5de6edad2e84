package history

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// pointsOf reads a word for a win as 1, for a draw as 0.5, and for a loss as 0.
func pointsOf(word string) (points float64, ok bool) {
	switch strings.ToLower(word) {
	case "1", "true", "t", "yes", "y", "won", "win", "w":
		return 1, true
	case "½", "1/2", "=", "draw", "drawn", "d", "tie", "tied":
		return 0.5, true
	case "0", "false", "f", "no", "n", "lost", "loss", "lose", "l":
		return 0, true
	}
	points, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	return points, err == nil && (points == 1 || points == 0.5 || points == 0)
}

// resultOfPoints is that of a game between two teams, from the first one's points.
func resultOfPoints(points float64) domain.Result {
	switch points {
	case 1:
		return domain.Result{Winner: new(0)}
	case 0:
		return domain.Result{Winner: new(1)}
	}
	return domain.Result{Outcome: domain.OutcomeDraw}
}

var (
	scoreline = regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) *[-–—−:] *(\d{1,9}(?:\.\d+)?)$`)
	halves    = strings.NewReplacer("1/2", "0.5", "½", "0.5", ",", ".")
)

// scoresOf reads a scoreline such as 3-1 or ½-½, or returns nil.
func scoresOf(text string) []float64 {
	parts := scoreline.FindStringSubmatch(halves.Replace(text))
	if parts == nil {
		return nil
	}
	first, _ := strconv.ParseFloat(parts[1], 64)
	second, _ := strconv.ParseFloat(parts[2], 64)
	return []float64{first, second}
}

// A resultColumn says how the first of two teams did. What its cells mean depends on the column as a whole.
type resultColumn struct {
	sheet.Column
	teams []teamColumns
	// hasMargins is set if its scorelines share more than one point, and so are not chess's way to name a winner.
	hasMargins bool
	// hasNames is set if it names the winner, so that a 1 in it may be a player.
	hasNames bool
	// hasTies is set if it has W or L, beside which T is a tie and not true.
	hasTies bool
}

func newResultColumn(column sheet.Column, teams []teamColumns, rows []sheet.Row) *resultColumn {
	c := &resultColumn{Column: column, teams: teams}
	for _, row := range rows {
		text := column.Text(row)
		c.hasTies = c.hasTies || strings.EqualFold(text, "w") || strings.EqualFold(text, "l")
		if _, plain := pointsOf(text); plain {
			continue
		}
		if scores := scoresOf(text); scores != nil {
			c.hasMargins = c.hasMargins || scores[0]+scores[1] > 1
		} else if c.teamNamed(row) >= 0 {
			c.hasNames = true
		}
	}
	return c
}

// teamNamed finds the team that a cell names by one of its players, or by the start of its heading, as H does home.
func (c *resultColumn) teamNamed(row sheet.Row) int {
	text := c.Text(row)
	if text == "" {
		return -1
	}
	for _, names := range []func(sheet.Column) bool{
		func(seat sheet.Column) bool { return seat.Text(row) == text },
		func(seat sheet.Column) bool {
			_, plain := pointsOf(text)
			return !plain && strings.HasPrefix(strings.ToLower(seat.Name), strings.ToLower(text))
		},
	} {
		first, second := slices.ContainsFunc(c.teams[0].players, names), slices.ContainsFunc(c.teams[1].players, names)
		if first && !second {
			return 0
		} else if second && !first {
			return 1
		}
	}
	return -1
}

func (c *resultColumn) read(row sheet.Row) (domain.Result, error) {
	text := c.Text(row)
	if c.hasNames {
		if team := c.teamNamed(row); team >= 0 {
			return domain.Result{Winner: &team}, nil
		}
	}
	points, plain := pointsOf(text)
	if c.hasTies && strings.EqualFold(text, "t") {
		points = 0.5
	}
	if plain && (!c.hasNames || points == 0.5) {
		return resultOfPoints(points), nil
	}
	scores := scoresOf(text)
	switch {
	case scores == nil:
		return domain.Result{}, row.Errorf(
			"%s: %.40q is not the first team's result, such as 1, 0.5, 0, 1-0, ½-½, W, D or L", c.Name, text)
	case c.hasMargins:
		return domain.Result{Scores: scores}, nil
	}
	return domain.Result{Ranks: ranksOf(scores)}, nil
}

// ranksOf ranks teams by their scores, highest first.
func ranksOf(scores []float64) []int {
	ranks := rating.Places(domain.Result{Scores: scores}, len(scores))
	for t := range ranks {
		ranks[t]++
	}
	return ranks
}
