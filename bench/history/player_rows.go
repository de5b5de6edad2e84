package history

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

const playerRowsAdvice = "a history in CSV starts with a line such as game,player,team,rank and goes on as g1,p1,red,1. " +
	"Name other columns as in --columns game=race,player=driver,rank=place, or for one row a game, --team a1,a2 --team b1,b2 --score sa,sb"

// The columns of a history with a row for each player and game. The last three are the ways to say how a team did.
var playerColumns = []string{"game", "player", "team", "rank", "score", "won"}

// playerRows reads such a history.
type playerRows struct {
	game, player, team, outcome sheet.Column
	by                          string // what the outcome is
	hasTeams                    bool
}

func (f Format) openPlayerRows(r io.Reader) (*sheet.Sheet, playerRows, error) {
	var p playerRows
	name := func(column string) string { return cmp.Or(f.Columns[column], column) }
	for column := range f.Columns {
		if !slices.Contains(playerColumns, column) {
			return nil, p, domain.ErrInvalid.Errorf("--columns: %q is not one of %s", column, strings.Join(playerColumns, ", "))
		}
	}
	outcomes := slices.DeleteFunc(slices.Clone(playerColumns[3:]), func(column string) bool { return f.Columns[column] == "" })
	if len(outcomes) > 1 {
		return nil, p, domain.ErrInvalid.Errorf("--columns: name only one of rank, score and won")
	} else if len(outcomes) == 0 {
		outcomes = playerColumns[3:]
	}
	needs := []sheet.Need{{name("game")}, {name("player")}, nil}
	for _, column := range outcomes {
		needs[2] = append(needs[2], name(column))
	}
	if f.Columns["team"] != "" {
		needs = append(needs, sheet.Need{name("team")})
	}
	s, err := sheet.Read(r, needs, playerRowsAdvice)
	if err != nil {
		return nil, p, err
	}
	var errs [4]error
	p.by, p.hasTeams = outcomes[slices.IndexFunc(needs[2], s.Has)], s.Has(name("team"))
	p.game, errs[0] = s.Column(name("game"))
	p.player, errs[1] = s.Column(name("player"))
	p.team, errs[2] = s.Column(name("team"))
	p.outcome, errs[3] = s.Numbers(name(p.by))
	return s, p, cmp.Or(errs[:]...)
}

// readPlayerRows returns the games in the order of their first rows. A game's rows need not stand together.
func (f Format) readPlayerRows(r io.Reader) ([]entry, error) {
	s, p, err := f.openPlayerRows(r)
	if err != nil {
		return nil, err
	}
	var games [][]sheet.Row
	indexes := map[string]int{}
	for _, row := range s.Rows {
		i, known := indexes[p.game.Text(row)]
		if !known {
			i, games = len(games), append(games, nil)
			indexes[p.game.Text(row)] = i
		}
		games[i] = append(games[i], row)
	}
	entries := make([]entry, len(games))
	for i, rows := range games {
		entries[i].line = rows[0].Line
		entries[i].err = p.fill(&entries[i], rows)
		entries[i].check()
	}
	return entries, nil
}

func (p playerRows) fill(e *entry, rows []sheet.Row) (err error) {
	if e.ID, err = p.game.ID(rows[0]); err != nil {
		return err
	}
	var scores []float64
	teams, lines := map[string]int{}, map[string]int{}
	named := p.hasTeams && slices.ContainsFunc(rows, func(row sheet.Row) bool { return !p.team.Blank(row) })
	for _, row := range rows {
		id, err := p.player.ID(row)
		if err != nil {
			return err
		} else if lines[id] > 0 {
			return row.Errorf("%s: %q is in game %q twice, here and on line %d", p.player.Name, id, e.ID, lines[id])
		}
		score, err := p.score(row)
		if lines[id] = row.Line; err != nil {
			return err
		}
		name := strings.ToLower(p.team.Text(row))
		switch t, known := teams[name]; {
		case !named || !known && name != "":
			teams[name], e.Teams, scores = len(scores), append(e.Teams, []string{id}), append(scores, score)
		case name == "":
			return row.Errorf("%s: is blank, though others in game %q have one", p.team.Name, e.ID)
		case scores[t] != score:
			return row.Errorf("%s: differs from that of %q, on line %d; every row of a team needs the team's own", p.outcome.Name, e.Teams[t][0], lines[e.Teams[t][0]])
		default:
			e.Teams[t] = append(e.Teams[t], id)
		}
	}
	if len(scores) == 1 && p.by == "won" {
		e.Result = []domain.Result{{Outcome: domain.OutcomeLoss}, {Outcome: domain.OutcomeDraw}, {Winner: new(0)}}[int(2*scores[0])]
	} else if e.Result = resultOf(scores); len(scores) == 1 {
		return rows[0].Errorf("game %q has one team, so its %s says nothing; a co-op game needs the column won", e.ID, p.outcome.Name)
	}
	return nil
}

// score is higher the better a row's team did.
func (p playerRows) score(row sheet.Row) (float64, error) {
	if p.by == "won" {
		switch word := strings.ToLower(p.outcome.Text(row)); word {
		case "1", "1.0", "1,0", "true", "t", "yes", "y", "won", "win", "w":
			return 1, nil
		case "0.5", "0,5", "draw", "d", "tie":
			return 0.5, nil
		case "0", "0.0", "0,0", "false", "f", "no", "n", "lost", "loss", "lose", "l":
			return 0, nil
		default:
			return 0, row.Errorf("%s: %.40q is not one of 1, 0, true, false, yes, no, win, loss, draw", p.outcome.Name, word)
		}
	}
	n, err := p.outcome.Number(row)
	if p.by == "rank" {
		if n = -n; err == nil && n >= 0 {
			err = row.Errorf("%s: %s is not a rank; the best is 1", p.outcome.Name, p.outcome.Text(row))
		}
	}
	return n, err
}

// resultOf ranks teams by their scores, highest first.
func resultOf(scores []float64) domain.Result {
	sorted, ranks := slices.Sorted(slices.Values(scores)), make([]int, len(scores))
	slices.Reverse(sorted)
	for t, score := range scores {
		ahead, _ := slices.BinarySearchFunc(sorted, score, func(a, b float64) int { return cmp.Compare(b, a) })
		ranks[t] = ahead + 1
	}
	return domain.Result{Ranks: ranks}
}
