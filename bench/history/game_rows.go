package history

import (
	"io"
	"slices"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

// The columns of a history with a row for each game, beside those of its teams.
var gameColumns = []string{"winner", "loser", "game", "at", "side", "neutral", "weight"}

// gameRows reads such a history.
type gameRows struct {
	teams                           []teamColumns
	game, at, side, neutral, weight sheet.Column
	// The first team won if the file has winners and losers. Otherwise result decides, or else the scores.
	firstWon  bool
	result    *resultColumn
	hasScores bool
}

// A teamColumns is one team of such a history.
type teamColumns struct {
	players []sheet.Column
	score   sheet.Column
	side    string
}

func (f Format) namesDuels() bool { return f.Columns["winner"] != "" || f.Columns["loser"] != "" }

// teamHeadings checks that the flags go together, and returns the names of each team's columns of players.
func (f Format) teamHeadings() ([][]string, error) {
	teams := f.Teams
	h := headings(f.Columns)
	if f.namesDuels() {
		teams = [][]string{{h.of("winner")}, {h.of("loser")}}
	}
	var wrong string
	switch {
	case f.namesDuels() && (len(f.Teams) > 0 || f.Result != ""):
		wrong = "--columns winner and loser say who played and who won, so leave out --team and --result"
	case len(teams) < 2:
		wrong = "one row a game needs two or more of --team, as in --team a1,a2 --team b1,b2 --score sa,sb"
	case len(f.Scores) == 0 && f.Result == "" && !f.namesDuels():
		wrong = "--team needs --score with a column for each team, or --result with one for the first team's result"
	case len(f.Scores) > 0 && len(f.Scores) != len(teams):
		wrong = "--score needs a column for each team, as in --team a1,a2 --team b1,b2 --score sa,sb"
	case f.Result != "" && len(teams) != 2:
		wrong = "--result is for games of two teams; for more, give --score"
	case len(f.Sides) > 0 && (len(f.Sides) != len(teams) || f.namesDuels() || h["side"] != ""):
		wrong = "--sides needs a name for each --team, as in --sides home,away, and no column of sides"
	default:
		return teams, h.check(gameColumns, "a history with a row for each game")
	}
	return nil, domain.ErrInvalid.Errorf("%s", wrong)
}

func (f Format) openGameRows(r io.Reader) (*table, *gameRows, error) {
	teams, err := f.teamHeadings()
	if err != nil {
		return nil, nil, err
	}
	var needs []sheet.Need
	for _, name := range slices.Concat(slices.Concat(teams...), f.Scores, []string{f.Result}) {
		if name != "" {
			needs = append(needs, sheet.Need{name})
		}
	}
	t, err := readTable(r, f.Columns, needs, historyAdvice)
	if err != nil {
		return nil, nil, err
	}
	g := &gameRows{
		teams: make([]teamColumns, len(teams)), firstWon: f.namesDuels(), hasScores: len(f.Scores) > 0,
		game: t.texts(t.given("game")), at: t.texts(t.of("at")), weight: t.numbers(t.given("weight")),
		side: t.texts(t.given("side")), neutral: t.texts(t.given("neutral")),
	}
	for i, names := range teams {
		team := &g.teams[i]
		for _, name := range names {
			team.players = append(team.players, t.texts(name))
		}
		if g.hasScores {
			team.score = t.numbers(f.Scores[i])
		}
		if len(f.Sides) > 0 {
			team.side = f.Sides[i]
		}
	}
	if f.Result != "" {
		g.result = newResultColumn(t.texts(f.Result), g.teams, t.Rows)
	}
	return t, g, t.err
}

func (f Format) readGameRows(r io.Reader) (entries []entry, warnings []string, err error) {
	t, g, err := f.openGameRows(r)
	if err != nil {
		return nil, nil, err
	}
	entries = make([]entry, len(t.Rows))
	for i, row := range t.Rows {
		e := &entries[i]
		e.line = row.Line
		e.ID = g.game.Text(row)
		e.At = g.at.Text(row)
		e.err = g.fill(e, row)
		e.check()
	}
	return entries, t.warnOfDates(), nil
}

func (g *gameRows) fill(e *entry, row sheet.Row) error {
	scores, err := g.fillTeams(e, row)
	if err != nil {
		return err
	}
	if g.firstWon {
		e.Result.Winner = new(0)
	} else if g.result != nil {
		e.Result, err = g.result.read(row)
		if err != nil {
			return err
		}
	}
	if scores != nil {
		e.Result.Scores = scores
	}
	if err := g.fillGround(e, row); err != nil {
		return err
	}
	return readWeight(e, g.weight, row)
}

// fillTeams leaves out a blank seat, and a team that is blank altogether. It returns the scores, if the row has any.
func (g *gameRows) fillTeams(e *entry, row sheet.Row) (scores []float64, err error) {
	scored := g.hasScores
	if scored && (g.firstWon || g.result != nil) { // the scores give only the margin, so a row may do without
		scored = slices.ContainsFunc(g.teams, func(team teamColumns) bool { return !team.score.Blank(row) })
	}
	for _, team := range g.teams {
		ids, err := team.ids(row)
		if err != nil {
			return nil, err
		}
		if ids == nil && len(g.teams) > 2 && team.score.Blank(row) {
			continue
		} else if ids == nil {
			return nil, row.Errorf("%s: is blank, and needs a player", team.players[0].Name)
		}
		e.Teams = append(e.Teams, ids)
		e.Sides = append(e.Sides, team.side)
		if scored {
			score, err := team.score.Number(row)
			if err != nil {
				return nil, err
			}
			scores = append(scores, score)
		}
	}
	if len(e.Teams) < 2 {
		return nil, row.Errorf("a game needs two teams, and this row has %d", len(e.Teams))
	}
	return scores, nil
}

func (t teamColumns) ids(row sheet.Row) (ids []string, err error) {
	for _, column := range t.players {
		if column.Blank(row) {
			continue
		}
		id, err := column.ID(row)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// fillGround takes the first team's side from its column, and takes all the sides away on neutral ground.
func (g *gameRows) fillGround(e *entry, row sheet.Row) error {
	if !g.side.Blank(row) {
		e.Sides[0] = g.side.Text(row)
	}
	if g.neutral.Blank(row) {
		return nil
	}
	switch neutral, ok := pointsOf(g.neutral.Text(row)); {
	case !ok || neutral == 0.5:
		return row.Errorf("%s: %.40q is not one of 1, 0, true, false, yes, no", g.neutral.Name, g.neutral.Text(row))
	case neutral == 1:
		e.Sides = nil
	}
	return nil
}
