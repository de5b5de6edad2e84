package decode

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/muster/muster/domain"
)

// resultBody is a [domain.Result] as it is written.
type resultBody struct {
	// Winner keeps null, which is a draw, apart from nothing.
	Winner  jsontext.Value `json:"winner,omitzero"`
	Ranks   []int          `json:"ranks,omitempty"`
	Outcome string         `json:"outcome,omitempty"`
	Leavers []string       `json:"leavers,omitempty"`

	Scores      []float64          `json:"scores,omitempty"`
	Performance map[string]float64 `json:"performance,omitempty"`
	Weight      *float64           `json:"weight,omitempty"`
}

// Result reads the body of a match's result.
func (d *Decoder) Result(text []byte) (domain.Result, error) {
	body, err := Body[resultBody](d, text)
	if err != nil {
		return domain.Result{}, err
	}
	return d.result(body)
}

func (d *Decoder) result(body resultBody) (domain.Result, error) {
	if d.Tolerant {
		body.Outcome = strings.ToLower(strings.TrimSpace(body.Outcome))
	}
	r := domain.Result{
		Ranks: body.Ranks, Outcome: domain.Outcome(body.Outcome), Leavers: body.Leavers,
		Scores: body.Scores, Performance: body.Performance, Weight: body.Weight,
	}
	nullWinner := body.Winner.Kind() == 'n'
	if len(body.Winner) > 0 && !nullWinner {
		r.Winner = new(int)
		if err := (reading{d.Tolerant}).readInt(body.Winner, r.Winner); err != nil {
			return r, refusal(err).In("winner")
		}
	}
	if len(r.Performance) == 0 {
		r.Performance = nil
	}
	if len(r.Scores) == 0 && d.Tolerant {
		r.Scores = nil
	}
	// A table exported as JSON has every column on every line, so there a null winner may be just a gap.
	switch {
	case r.Outcome == domain.OutcomeDraw && !d.Tolerant:
		return r, invalid(`a draw is written "winner": null`).In("outcome")
	case nullWinner && r.Outcome == "" && len(r.Ranks) == 0:
		r.Outcome = domain.OutcomeDraw
	case nullWinner && !d.Tolerant:
		return r, invalid("give exactly one of winner, ranks and outcome").In("winner")
	}
	return r, nil
}
