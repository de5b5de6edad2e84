package decode

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/valyala/fastjson"
)

var (
	resultFields = []string{"winner", "outcome", "leavers"}
	gameFields   = []string{"teams", "id", "winner", "outcome", "leavers"}
)

// A Game is one line of a history.
type Game struct {
	ID     string
	Teams  [][]string // player ids
	Result domain.Result
}

// Result reads the body of a match's result.
func (d *Decoder) Result(text []byte) (domain.Result, error) {
	g, err := d.game(text, resultFields, 0)
	return g.Result, asError(err)
}

// Game reads and checks a line of a history.
func (d *Decoder) Game(text []byte) (Game, error) {
	g, err := d.game(text, gameFields, 1)
	if err != nil {
		return g, err
	}
	if g.ID != "" {
		if err := domain.CheckID("id", g.ID); err != nil {
			return g, err
		}
	}
	if err := checkTeams(g.Teams); err != nil {
		return g, err
	}
	return g, g.Result.Check(g.Teams)
}

func checkTeams(teams [][]string) error {
	if len(teams) < 1 || len(teams) > 2 {
		return invalid("there are %d; a game has 1 or 2", len(teams)).In("teams")
	}
	var seen []string
	for t, team := range teams {
		field := fmt.Sprintf("teams[%d]", t)
		if len(team) < 1 || len(team) > domain.MaxTeamSize {
			return invalid("has %d players; a team has from 1 to %d", len(team), domain.MaxTeamSize).In(field)
		}
		for _, id := range team {
			if err := domain.CheckID(field, id); err != nil {
				return err
			}
			if slices.Contains(seen, id) {
				return invalid("%q is in this game twice", id).In(field)
			}
			seen = append(seen, id)
		}
	}
	return nil
}

func (d *Decoder) game(text []byte, fields []string, required int) (g Game, err *domain.Error) {
	root, err := d.parse(text)
	if err != nil {
		return g, err
	}
	draw := false
	err = d.object(root, fields, required, func(field string, v *value) (err *domain.Error) {
		switch field {
		case "id":
			g.ID, err = d.text(v)
		case "teams":
			g.Teams, err = list(v, field, func(v *value) ([]string, *domain.Error) { return list(v, "players", d.text) })
		case "winner":
			if draw = v.Type() == fastjson.TypeNull; !draw {
				g.Result.Winner, err = d.index(v)
			}
		case "outcome":
			g.Result.Outcome, err = d.outcome(v)
		case "leavers":
			g.Result.Leavers, err = list(v, field, d.text)
		}
		return err
	})
	// A table exported as JSON has every column on every line, so there a null winner may be just a gap.
	if draw && g.Result.Outcome == "" {
		g.Result.Outcome = domain.OutcomeDraw
	} else if draw && !d.Tolerant && err == nil {
		err = invalid("give exactly one of winner and outcome").In("winner")
	}
	return g, err
}

func (d *Decoder) index(v *value) (*int, *domain.Error) {
	n, err := d.number(v)
	if err == nil && (n != math.Trunc(n) || math.Abs(n) > math.MaxInt16) {
		err = invalid("%v is not a team's index", n)
	}
	return new(int(n)), err
}

func (d *Decoder) outcome(v *value) (domain.Outcome, *domain.Error) {
	word, err := d.text(v)
	if d.Tolerant {
		word = strings.ToLower(strings.TrimSpace(word))
	}
	outcome := domain.Outcome(word)
	if outcome == domain.OutcomeDraw && !d.Tolerant {
		err = invalid(`a draw is written "winner": null`)
	}
	return outcome, err
}
