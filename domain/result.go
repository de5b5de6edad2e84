package domain

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// An Outcome is how a match ended, when no team won it.
type Outcome string

// The outcomes. In JSON a draw is written "winner": null.
const (
	OutcomeDraw Outcome = "draw"
	OutcomeVoid Outcome = "void"
	OutcomeLoss Outcome = "loss" // of the only team
)

// A Result has exactly one of Winner, Ranks and Outcome.
type Result struct {
	Winner  *int     `json:"winner,omitempty"` // a team's index; the other teams tie
	Ranks   []int    `json:"ranks,omitempty"`  // one a team: 1 is the best, and equal ranks tie
	Outcome Outcome  `json:"outcome,omitempty"`
	Leavers []string `json:"leavers,omitempty"` // rated as losing, whatever happened
}

// Clone returns a copy that shares nothing with r.
func (r Result) Clone() Result { return deepCopy(r) }

// Check returns an error unless the result fits teams of these player ids.
func (r Result) Check(teams [][]string) error {
	switch {
	case r.Ranks != nil && (r.Winner != nil || r.Outcome != ""):
		return ErrInvalid.Errorf("give ranks in place of winner or outcome, not beside one").In("ranks")
	case r.Ranks == nil && (r.Winner == nil) == (r.Outcome == ""):
		return ErrInvalid.Errorf("give exactly one of winner, ranks and outcome").In("winner")
	case r.Ranks != nil && len(r.Ranks) != len(teams):
		return ErrInvalid.Errorf("give one rank for each of the match's %d teams, not %d", len(teams), len(r.Ranks)).In("ranks")
	case r.Winner != nil && (*r.Winner < 0 || *r.Winner >= len(teams)):
		return ErrInvalid.Errorf("%d is not a team's index, from 0 to %d", *r.Winner, len(teams)-1).In("winner")
	case r.Outcome == OutcomeLoss && len(teams) > 1:
		return ErrInvalid.Errorf("loss is for one-team matches; name the winner").In("outcome")
	case !slices.Contains([]Outcome{"", OutcomeDraw, OutcomeVoid, OutcomeLoss}, r.Outcome):
		return ErrInvalid.Errorf("%q is not one of void, loss", r.Outcome).In("outcome")
	}
	for i, rank := range r.Ranks {
		if rank < 1 {
			return ErrInvalid.Errorf("%d is not a rank; the best is 1", rank).In(fmt.Sprintf("ranks[%d]", i))
		}
	}
	for i, id := range r.Leavers {
		if !slices.ContainsFunc(teams, func(team []string) bool { return slices.Contains(team, id) }) {
			return ErrInvalid.Errorf("%q did not play in this match", id).In(fmt.Sprintf("leavers[%d]", i))
		}
	}
	return nil
}

// resultJSON keeps a null winner apart from a missing one.
type resultJSON struct {
	Winner  json.RawMessage `json:"winner,omitempty"`
	Ranks   []int           `json:"ranks,omitempty"`
	Outcome Outcome         `json:"outcome,omitempty"`
	Leavers []string        `json:"leavers,omitempty"`
}

// MarshalJSON writes a draw as a null winner.
func (r Result) MarshalJSON() ([]byte, error) {
	out := resultJSON{Ranks: r.Ranks, Outcome: r.Outcome, Leavers: r.Leavers}
	if r.Winner != nil {
		out.Winner = fmt.Append(nil, *r.Winner)
	} else if r.Outcome == OutcomeDraw {
		out.Winner, out.Outcome = []byte("null"), ""
	}
	return json.Marshal(out)
}

// UnmarshalJSON reads a null winner as a draw.
func (r *Result) UnmarshalJSON(data []byte) error {
	var in resultJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	*r = Result{Ranks: in.Ranks, Outcome: in.Outcome, Leavers: in.Leavers}
	if in.Winner == nil {
		return nil
	}
	if string(in.Winner) == "null" && in.Outcome == "" {
		r.Outcome = OutcomeDraw
	}
	return json.Unmarshal(in.Winner, &r.Winner)
}

// A Rating is a player's standing in one pool.
type Rating struct {
	MMR float64 `json:"mmr"`
	// Uncertainty is the standard deviation of MMR, where openskill has rated the player.
	Uncertainty float64 `json:"uncertainty,omitempty"`
	Games       int     `json:"games"`
}

// A RatingChange is one move of a player's rating.
type RatingChange struct {
	Player  string    `json:"player"`
	Pool    string    `json:"pool"`
	MatchID string    `json:"match_id,omitempty"` // empty where the rating was set
	At      time.Time `json:"at"`
	Before  float64   `json:"before"`
	After   float64   `json:"after"`
}

// A Profile is what is stored of a player.
type Profile struct {
	ID             string            `json:"id"`
	Ratings        map[string]Rating `json:"ratings"`                  // by pool
	RecentChanges  []RatingChange    `json:"recent_changes,omitempty"` // newest first
	TicketID       string            `json:"ticket_id,omitempty"`      // of their live ticket
	MatchID        string            `json:"match_id,omitempty"`       // of their unfinished match
	PenalisedUntil time.Time         `json:"penalised_until,omitzero"`
	// QueueCooldowns has the end of each cooldown that keeps them from one queue alone.
	QueueCooldowns map[string]time.Time `json:"queue_cooldowns,omitempty"`
	// Protection multiplies, less one, the cost of seating them off their role again.
	Protection float64 `json:"protection,omitempty"`
}
