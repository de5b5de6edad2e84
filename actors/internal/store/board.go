package store

import (
	"cmp"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/ladder"
)

// A Board selects ratings of one pool: the best score first, and equal ones in the order of ids.
type Board struct {
	Pool     string
	MinGames int
	// ActiveSince, if set, selects those who have played at or after it.
	ActiveSince time.Time
	// Part selects by whether a rating is provisional, under so many PlacementGames.
	Part           BoardPart
	PlacementGames int
	// Past, if set, selects those that come after it, and Tied only those of them that have its score.
	Past *Mark
	Tied bool
	// Backward turns the order round, and ByPlayer leaves scores out of it.
	Backward, ByPlayer bool
	Limit              int
}

// A BoardPart is one of those into which placement games cut a board.
type BoardPart int

// The parts, in their order on a board.
const (
	WholeBoard BoardPart = iota
	PlacedPart
	ProvisionalPart
)

// A Mark is a point in a board's order. With no player it is just before all who have its score.
type Mark struct {
	Score  float64 `json:"s,omitempty"`
	Player string  `json:"p"`
}

// Mark returns a rating's own point.
func (r *Rating) Mark() Mark { return Mark{r.Score, r.Player} }

// Selects reports whether a rating of the board's pool passes its filters, wherever it stands.
func (b *Board) Selects(r *Rating) bool {
	if r.Games < b.MinGames || r.PlayedAt.Before(b.ActiveSince) {
		return false
	}
	return b.Part == WholeBoard || (b.Part == ProvisionalPart) == ladder.Provisional(r.Rating, b.PlacementGames)
}

// compare gives the board's order, as if it were not Backward.
func (b *Board) compare(x, y Mark) int {
	if b.ByPlayer {
		return strings.Compare(x.Player, y.Player)
	}
	return cmp.Or(cmp.Compare(y.Score, x.Score), strings.Compare(x.Player, y.Player))
}
