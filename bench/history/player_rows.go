package history

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

var (
	// outcomeColumns are the ways to say how a team did, in the order in which they are looked for.
	outcomeColumns = []string{"rank", "score", "won"}
	// playerColumns are those of a history with a row for each player and game.
	playerColumns = slices.Concat(
		[]string{"game", "player", "team"}, outcomeColumns, []string{"at", "side", "party", "performance", "weight"})
)

// playerRows reads such a history.
type playerRows struct {
	game, player, team, outcome          sheet.Column
	at, side, party, performance, weight sheet.Column
	// by is what the outcome is. Beside a rank or a win, scores give the margin.
	by     string
	margin sheet.Column
}

// outcomesNamed lists the columns that may say how a team did.
func (f Format) outcomesNamed() ([]string, error) {
	named := slices.DeleteFunc(slices.Clone(outcomeColumns), func(column string) bool { return f.Columns[column] == "" })
	if len(named) > 1 {
		named = slices.DeleteFunc(named, func(column string) bool { return column == "score" })
	}
	switch len(named) {
	case 0:
		return outcomeColumns, nil
	case 1:
		return named, nil
	}
	return nil, domain.ErrInvalid.Errorf("--columns: name only one of rank and won")
}

func (f Format) openPlayerRows(r io.Reader) (*table, *playerRows, error) {
	h := headings(f.Columns)
	outcomes, err := f.outcomesNamed()
	err = cmp.Or(h.check(playerColumns, "a history with a row for each player"), err)
	if err != nil {
		return nil, nil, err
	}
	var anyOutcome sheet.Need
	for _, column := range outcomes {
		anyOutcome = append(anyOutcome, h.of(column))
	}
	t, err := readTable(r, h, []sheet.Need{{h.of("game")}, {h.of("player")}, anyOutcome}, historyAdvice)
	if err != nil {
		return nil, nil, err
	}
	p := &playerRows{
		game: t.texts(h.of("game")), player: t.texts(h.of("player")), team: t.texts(h.of("team")),
		at: t.texts(h.of("at")), side: t.texts(h.of("side")), party: t.texts(h.of("party")),
		performance: t.numbers(h.of("performance")), weight: t.numbers(t.given("weight")),
		by: outcomes[slices.IndexFunc(anyOutcome, t.Has)], margin: t.numbers(""),
	}
	p.outcome = t.numbers(h.of(p.by))
	if p.by != "score" {
		p.margin = t.numbers(t.given("score"))
	}
	return t, p, t.err
}

// readPlayerRows returns the games in the order of their first rows. A game's rows need not stand together.
func (f Format) readPlayerRows(r io.Reader) (entries []entry, warnings []string, err error) {
	t, p, err := f.openPlayerRows(r)
	if err != nil {
		return nil, nil, err
	}
	games := groupBy(t.Rows, p.game.Text)
	entries = make([]entry, len(games))
	for i, rows := range games {
		e := &entries[i]
		e.line = rows[0].Line
		e.At = p.at.Text(firstFilled(rows, p.at))
		e.err = p.fill(e, rows)
		e.check()
	}
	return entries, t.warnOfDates(), nil
}

// groupBy puts rows with the same key together, in the order of each key's first row.
func groupBy(rows []sheet.Row, key func(sheet.Row) string) (groups [][]sheet.Row) {
	indexes := map[string]int{}
	for _, row := range rows {
		i, known := indexes[key(row)]
		if !known {
			i = len(groups)
			indexes[key(row)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], row)
	}
	return groups
}

// firstFilled is the first of some rows that has a column filled in, or else the first of all.
func firstFilled(rows []sheet.Row, column sheet.Column) sheet.Row {
	return rows[max(0, slices.IndexFunc(rows, func(row sheet.Row) bool { return !column.Blank(row) }))]
}

func inAnyCase(column sheet.Column) func(sheet.Row) string {
	return func(row sheet.Row) string { return strings.ToLower(column.Text(row)) }
}

func (p *playerRows) fill(e *entry, rows []sheet.Row) (err error) {
	e.ID, err = p.game.ID(rows[0])
	if err != nil {
		return err
	}
	if err := p.checkPlayers(e.ID, rows); err != nil {
		return err
	}
	teams := slices.Collect(slices.Chunk(rows, 1))
	if !p.team.Blank(rows[0]) {
		teams = groupBy(rows, inAnyCase(p.team))
	}
	e.Result, err = p.result(e.ID, teams)
	if err != nil {
		return err
	}
	for _, team := range teams {
		e.Teams = append(e.Teams, p.ids(team))
		e.Sides = append(e.Sides, p.side.Text(firstFilled(team, p.side)))
		for _, party := range groupBy(slices.DeleteFunc(slices.Clone(team), p.party.Blank), inAnyCase(p.party)) {
			e.Parties = append(e.Parties, p.ids(party))
		}
	}
	e.Result.Performance, err = p.performances(rows)
	if err != nil {
		return err
	}
	return readWeight(e, p.weight, firstFilled(rows, p.weight))
}

// checkPlayers demands of a game's rows that each has a player of its own, and that all have a team or none.
func (p *playerRows) checkPlayers(game string, rows []sheet.Row) error {
	lines := map[string]int{}
	hasTeams := !p.team.Blank(firstFilled(rows, p.team))
	for _, row := range rows {
		id, err := p.player.ID(row)
		switch {
		case err != nil:
			return err
		case lines[id] > 0:
			return row.Errorf("%s: %q is in game %q twice, here and on line %d", p.player.Name, id, game, lines[id])
		case hasTeams && p.team.Blank(row):
			return row.Errorf("%s: is blank, though others in game %q have one", p.team.Name, game)
		}
		lines[id] = row.Line
	}
	return nil
}

func (p *playerRows) ids(rows []sheet.Row) []string {
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = p.player.Text(row)
	}
	return ids
}

func (p *playerRows) performances(rows []sheet.Row) (figures map[string]float64, err error) {
	for _, row := range rows {
		if p.performance.Blank(row) {
			continue
		}
		if figures == nil {
			figures = make(map[string]float64, len(rows))
		}
		figures[p.player.Text(row)], err = p.performance.Number(row)
		if err != nil {
			return nil, err
		}
	}
	return figures, nil
}

func (p *playerRows) result(game string, teams [][]sheet.Row) (result domain.Result, err error) {
	outcomes, err := p.teamFigures(teams, p.outcome, p.outcomeOf)
	switch {
	case err != nil:
		return result, err
	case p.by == "won":
		result = resultOfWins(outcomes)
	case len(teams) == 1:
		return result, teams[0][0].Errorf("game %q has one team, so its %s says nothing; a co-op game needs the column won",
			game, p.outcome.Name)
	case p.by == "score":
		result.Scores = outcomes
	default:
		result.Ranks = ranksOf(outcomes)
	}
	if !p.margin.Blank(firstFilled(slices.Concat(teams...), p.margin)) {
		result.Scores, err = p.teamFigures(teams, p.margin, p.margin.Number)
	}
	return result, err
}

// teamFigures reads a figure for each team, on which all its rows must agree.
func (p *playerRows) teamFigures(
	teams [][]sheet.Row, column sheet.Column, read func(sheet.Row) (float64, error),
) ([]float64, error) {
	figures := make([]float64, len(teams))
	for t, team := range teams {
		for i, row := range team {
			figure, err := read(row)
			if err != nil {
				return nil, err
			}
			if i > 0 && figure != figures[t] {
				return nil, row.Errorf("%s: differs from that of %q, on line %d; every row of a team needs the team's own",
					column.Name, p.player.Text(team[0]), team[0].Line)
			}
			figures[t] = figure
		}
	}
	return figures, nil
}

// outcomeOf is higher the better a row's team did.
func (p *playerRows) outcomeOf(row sheet.Row) (float64, error) {
	if p.by == "won" {
		points, ok := pointsOf(p.outcome.Text(row))
		if !ok {
			return 0, row.Errorf("%s: %.40q is not one of 1, 0, true, false, yes, no, win, loss, draw",
				p.outcome.Name, p.outcome.Text(row))
		}
		return points, nil
	}
	n, err := p.outcome.Number(row)
	switch {
	case err != nil || p.by == "score":
		return n, err
	case n <= 0:
		return 0, row.Errorf("%s: %s is not a rank; the best is 1", p.outcome.Name, p.outcome.Text(row))
	}
	return -n, nil
}

// resultOfWins names a winner where there is just one, since that leaves the order of the losers unknown.
func resultOfWins(points []float64) domain.Result {
	total := 0.0
	for _, p := range points {
		total += p
	}
	switch winner := slices.Index(points, 1); {
	case winner >= 0 && total == 1:
		return domain.Result{Winner: &winner}
	case len(points) > 1:
		return domain.Result{Ranks: ranksOf(points)}
	case total == 0:
		return domain.Result{Outcome: domain.OutcomeLoss}
	}
	return domain.Result{Outcome: domain.OutcomeDraw}
}
