package decode

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/valyala/fastjson"
)

// resultBody is a [domain.Result] as it is written.
type resultBody struct {
	Winner  winner   `json:"winner,omitzero"`
	Ranks   []int    `json:"ranks,omitempty"`
	Outcome string   `json:"outcome,omitempty" decode:"word"`
	Leavers []string `json:"leavers,omitempty"`
}

// A winner keeps null, which is a draw, apart from nothing.
type winner struct {
	null  bool
	index *int
}

type gameLine struct {
	Teams [][]string `json:"teams"`
	ID    string     `json:"id,omitempty"`
	resultBody
}

// A Game is one line of a history.
type Game struct {
	ID     string
	Teams  [][]string // player ids
	Result domain.Result
}

// Result reads the body of a match's result.
func (d *Decoder) Result(text []byte) (domain.Result, error) {
	body, err := Body[resultBody](d, text)
	if err != nil {
		return domain.Result{}, err
	}
	return d.result(body)
}

// Game reads and checks a line of a history.
func (d *Decoder) Game(text []byte) (Game, error) {
	line, err := Body[gameLine](d, text)
	g := Game{ID: line.ID, Teams: line.Teams}
	if err != nil {
		return g, err
	}
	if g.Result, err = d.result(line.resultBody); err != nil {
		return g, err
	}
	return g, g.Check()
}

// Check returns an error unless a game could have been played, and its result fits it.
func (g Game) Check() error {
	if g.ID != "" {
		if err := domain.CheckID("id", g.ID); err != nil {
			return err
		}
	}
	if len(g.Teams) < 1 || len(g.Teams) > domain.MaxSeats {
		return invalid("there are %d; a game has from 1 to %d", len(g.Teams), domain.MaxSeats).In("teams")
	}
	seen := map[string]bool{}
	for t, team := range g.Teams {
		field := fmt.Sprintf("teams[%d]", t)
		if len(team) == 0 {
			return invalid("has no players").In(field)
		}
		for _, id := range team {
			if err := domain.CheckID(field, id); err != nil {
				return err
			}
			if seen[id] {
				return invalid("%q is in this game twice", id).In(field)
			}
			if seen[id] = true; len(seen) > domain.MaxSeats {
				return invalid("have more than the limit of %d players", domain.MaxSeats).In("teams")
			}
		}
	}
	return g.Result.Check(g.Teams)
}

func (d *Decoder) result(body resultBody) (domain.Result, error) {
	if d.Tolerant {
		body.Outcome = strings.ToLower(strings.TrimSpace(body.Outcome))
	}
	r := domain.Result{Winner: body.Winner.index, Ranks: body.Ranks, Outcome: domain.Outcome(body.Outcome), Leavers: body.Leavers}
	// A table exported as JSON has every column on every line, so there a null winner may be just a gap.
	switch {
	case r.Outcome == domain.OutcomeDraw && !d.Tolerant:
		return r, invalid(`a draw is written "winner": null`).In("outcome")
	case body.Winner.null && r.Outcome == "" && len(r.Ranks) == 0:
		r.Outcome = domain.OutcomeDraw
	case body.Winner.null && !d.Tolerant:
		return r, invalid("give exactly one of winner, ranks and outcome").In("winner")
	}
	return r, nil
}

func readWinner(d *Decoder, v *value, into reflect.Value) (err *domain.Error) {
	w := pointer[winner](into)
	if w.null = v.Type() == fastjson.TypeNull; !w.null && !d.blank(v) {
		w.index = new(int)
		err = readInt(d, v, reflect.ValueOf(w.index).Elem())
	}
	return err
}
