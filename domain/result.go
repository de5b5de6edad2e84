package domain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
)

// An Outcome is how a match ended, when no team won it.
type Outcome string

// The outcomes. In JSON a draw is written "winner": null.
const (
	OutcomeDraw Outcome = "draw"
	OutcomeVoid Outcome = "void"
	OutcomeLoss Outcome = "loss" // of the only team
)

// A Result has one of Winner, Ranks and Outcome, or else Scores that decide it.
type Result struct {
	Winner  *int     `json:"winner,omitempty"` // a team's index; the other teams tie
	Ranks   []int    `json:"ranks,omitempty"`  // one a team: 1 is the best, and equal ranks tie
	Outcome Outcome  `json:"outcome,omitempty"`
	Leavers []string `json:"leavers,omitempty"` // rated as losing, whatever happened
	// Scores has one a team, the highest best. Beside Winner or Ranks they give only the margin.
	Scores []float64 `json:"scores,omitempty"`
	// Performance has a figure of the game's own for some players or all, the higher the better.
	Performance map[string]float64 `json:"performance,omitempty"`
	// Weight is how much the game counts, from 0 to 1. Nil stands for 1: see [Result.Counts].
	Weight *float64 `json:"weight,omitempty"`
}

// Clone returns a copy that shares nothing with r.
func (r Result) Clone() Result { return deepCopy(r) }

// Counts is how much the game counts, from 0 to 1.
func (r Result) Counts() float64 {
	if r.Weight == nil {
		return 1
	}
	return *r.Weight
}

// Equal reports whether two results say the same in the same way. An empty list is the same as none.
func (r Result) Equal(other Result) bool {
	return reflect.DeepEqual(r.Winner, other.Winner) && r.Outcome == other.Outcome && r.Counts() == other.Counts() &&
		slices.Equal(r.Ranks, other.Ranks) && slices.Equal(r.Leavers, other.Leavers) &&
		slices.Equal(r.Scores, other.Scores) && maps.Equal(r.Performance, other.Performance)
}

// Check returns an error unless the result fits teams of these player ids.
func (r Result) Check(teams [][]string) error {
	if err := cmp.Or(r.checkOrder(len(teams)), r.checkScores(len(teams)), r.checkPlayers(teams)); err != nil {
		return err
	}
	if weight := r.Counts(); !(weight >= 0 && weight <= 1) {
		return ErrInvalid.Errorf("%v is not from 0 to 1", weight).In("weight")
	}
	return nil
}

// byScores reports whether nothing but scores can decide the result.
func (r Result) byScores() bool { return r.Winner == nil && r.Ranks == nil && r.Outcome == "" }

func (r Result) checkOrder(teams int) *Error {
	switch {
	case r.Ranks != nil && (r.Winner != nil || r.Outcome != ""):
		return ErrInvalid.Errorf("give ranks in place of winner or outcome, not beside one").In("ranks")
	case r.Winner != nil && r.Outcome != "":
		return ErrInvalid.Errorf("give exactly one of winner, ranks and outcome").In("winner")
	case r.byScores() && r.Scores == nil:
		return ErrInvalid.Errorf("give exactly one of winner, ranks and outcome, or else scores").In("winner")
	case r.Ranks != nil && len(r.Ranks) != teams:
		return ErrInvalid.Errorf("give one rank for each of the match's %d teams, not %d", teams, len(r.Ranks)).In("ranks")
	case r.Winner != nil && (*r.Winner < 0 || *r.Winner >= teams):
		return ErrInvalid.Errorf("%d is not a team's index, from 0 to %d", *r.Winner, teams-1).In("winner")
	case r.Outcome == OutcomeLoss && teams > 1:
		return ErrInvalid.Errorf("loss is for one-team matches; name the winner").In("outcome")
	case !slices.Contains([]Outcome{"", OutcomeDraw, OutcomeVoid, OutcomeLoss}, r.Outcome):
		return ErrInvalid.Errorf("%q is not one of void, loss", r.Outcome).In("outcome")
	}
	for i, rank := range r.Ranks {
		if rank < 1 {
			return ErrInvalid.Errorf("%d is not a rank; the best is 1", rank).In(fmt.Sprintf("ranks[%d]", i))
		}
	}
	return nil
}

func (r Result) checkScores(teams int) *Error {
	switch {
	case r.Scores != nil && len(r.Scores) != teams:
		return ErrInvalid.Errorf("give one score for each of the match's %d teams, not %d", teams, len(r.Scores)).In("scores")
	case r.byScores() && teams == 1:
		return ErrInvalid.Errorf("a lone team's score does not say whether it won; add winner or outcome").In("scores")
	}
	for i, score := range r.Scores {
		if err := checkFigure(score); err != nil {
			return err.In(fmt.Sprintf("scores[%d]", i))
		}
	}
	return nil
}

func (r Result) checkPlayers(teams [][]string) *Error {
	played := func(id string) bool {
		return slices.ContainsFunc(teams, func(team []string) bool { return slices.Contains(team, id) })
	}
	for i, id := range r.Leavers {
		if !played(id) {
			return ErrInvalid.Errorf("%q did not play in this match", id).In(fmt.Sprintf("leavers[%d]", i))
		}
	}
	var wrong []string
	for id, figure := range r.Performance {
		if !played(id) || checkFigure(figure) != nil {
			wrong = append(wrong, id)
		}
	}
	if wrong == nil {
		return nil
	}
	id := slices.Min(wrong) // so that one result always gets the same error
	if !played(id) {
		return ErrInvalid.Errorf("%.200q did not play in this match", id).In("performance")
	}
	return checkFigure(r.Performance[id]).In("performance." + id)
}

func checkFigure(figure float64) *Error {
	if math.IsNaN(figure) || math.IsInf(figure, 0) {
		return ErrInvalid.Errorf("%v is not a number such as 3 or 27.5", figure)
	}
	return nil
}

// plainResult is a Result without its methods.
type plainResult Result

// resultJSON keeps a null winner apart from a missing one.
type resultJSON struct {
	Winner json.RawMessage `json:"winner,omitempty"`
	plainResult
}

// MarshalJSON writes a draw as a null winner.
func (r Result) MarshalJSON() ([]byte, error) {
	out := resultJSON{plainResult: plainResult(r)}
	if r.Winner != nil {
		out.Winner = fmt.Append(nil, *r.Winner)
	} else if r.Outcome == OutcomeDraw {
		out.Winner = []byte("null")
		out.Outcome = ""
	}
	return json.Marshal(out)
}

// UnmarshalJSON reads a null winner as a draw.
func (r *Result) UnmarshalJSON(data []byte) error {
	var in resultJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	*r = Result(in.plainResult)
	if in.Winner == nil {
		return nil
	}
	if string(in.Winner) == "null" && in.Outcome == "" {
		r.Outcome = OutcomeDraw
	}
	return json.Unmarshal(in.Winner, &r.Winner)
}
