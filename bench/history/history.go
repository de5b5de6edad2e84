// Package history rates players from finished games, predicting each game before it
// learns from it, and reads and writes ratings as CSV.
package history

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
	"github.com/muster/muster/domain/rating"
)

// surest keeps one certain and wrong prediction from making the log loss infinite.
const surest = 1 - 1e-12

// A Result is how well a model foresaw a history, and the ratings that it ends with.
// In its scores, each pair of a game's teams counts as a game.
type Result struct {
	Games int `json:"games"`
	// Accuracy is over the games that were won or lost. A prediction of exactly 0.5 is half right. With no such game it is a coin's.
	Accuracy float64 `json:"accuracy"`
	// LogLoss is in nats, over the games that were not void. A draw is half a win. With no such game it is a coin's.
	LogLoss float64  `json:"log_loss"`
	Players []Player `json:"players"` // best first
	// Skipped counts the bad games that were passed over.
	Skipped int `json:"skipped"`

	score score
}

// A Player is a row of the leaderboard.
type Player struct {
	ID string `json:"id"`
	domain.Rating
}

// Rate is [Format.Rate] in the zero format.
func Rate(q *domain.Queue, r io.Reader) (result Result, warnings []string, err error) {
	return Format{}.Rate(q, r)
}

// Rate reads a history, as docs/ratings.md describes it, and replays its games in
// order under a queue's rating model. The warnings are about what it passed over.
func (f Format) Rate(q *domain.Queue, r io.Reader) (result Result, warnings []string, err error) {
	got, err := f.read(r)
	if err != nil {
		return result, nil, err
	}
	result = rate(q, got.games)
	result.Skipped = got.skipped
	return result, got.warnings, nil
}

func rate(q *domain.Queue, games []decode.Game) Result {
	ratings := map[string]domain.Rating{}
	var s score
	for _, game := range games {
		before := make([][]domain.Rating, len(game.Teams))
		for t, team := range game.Teams {
			for _, id := range team {
				r, known := ratings[id]
				if !known {
					r.MMR = q.StartMMR
				}
				before[t] = append(before[t], r)
			}
		}
		s.addGame(rating.Chances(q, before), rating.Places(game.Result, len(before)))
		for t, team := range rating.Learn(q, game.Teams, before, game.Result) {
			for i, r := range team {
				ratings[game.Teams[t][i]] = r
			}
		}
	}
	result := Result{Games: len(games), Accuracy: 0.5, LogLoss: math.Ln2, Players: make([]Player, 0, len(ratings)), score: s}
	if s.decided > 0 {
		result.Accuracy = s.right / s.decided
	}
	if s.played > 0 {
		result.LogLoss = s.loss / s.played
	}
	for id, r := range ratings {
		result.Players = append(result.Players, Player{id, r})
	}
	slices.SortFunc(result.Players, func(a, b Player) int { return cmp.Or(cmp.Compare(b.MMR, a.MMR), cmp.Compare(a.ID, b.ID)) })
	return result
}

type score struct{ played, decided, right, loss float64 }

// addGame counts each pair of teams. A lone team makes one with its fixed opponent.
func (s *score) addGame(chances []float64, places []int) {
	if len(chances) == 1 {
		chances = append(chances, 1-chances[0])
	}
	for a := range places {
		for b := a + 1; b < len(places); b++ {
			s.add(chances[a]/(chances[a]+chances[b]), float64(1+cmp.Compare(places[b], places[a]))/2)
		}
	}
}

func (s *score) add(chance, won float64) {
	chance = max(1-surest, min(chance, surest))
	s.played, s.loss = s.played+1, s.loss-won*math.Log(chance)-(1-won)*math.Log(1-chance)
	if won == 0.5 {
		return
	}
	// Teams that are level may differ in the last bit of their sums.
	if s.decided++; math.Abs(chance-0.5) < 1e-12 {
		s.right += 0.5
	} else if (chance > 0.5) == (won == 1) {
		s.right++
	}
}

// Ratings returns those of the players who have a rated game.
func (r Result) Ratings() map[string]domain.Rating {
	ratings := map[string]domain.Rating{}
	for _, p := range r.Players {
		if p.Games > 0 {
			ratings[p.ID] = p.Rating
		}
	}
	return ratings
}

func (r Result) scores() string {
	switch {
	case r.score.played == 0:
		return "nothing to score, since no game was played out"
	case r.score.decided == 0:
		return fmt.Sprintf("no accuracy to score, since no game was won or lost; log loss %.4f (a coin has 0.6931)", r.LogLoss)
	}
	return fmt.Sprintf("accuracy %.1f%%, log loss %.4f (a coin has 50%% and 0.6931)", 100*r.Accuracy, r.LogLoss)
}

// WriteText prints the scores and the top of the leaderboard.
func (r Result) WriteText(w io.Writer, top int) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	text := fmt.Appendf(nil, "%d games, %d players: %s\n\nrank\tplayer\tgames\tmmr\n", r.Games, len(r.Players), r.scores())
	for i, p := range r.Players[:min(top, len(r.Players))] {
		if text = fmt.Appendf(text, "%d\t%s\t%d\t%.0f", i+1, p.ID, p.Games, p.MMR); p.Uncertainty > 0 {
			text = fmt.Appendf(text, " ± %.0f", p.Uncertainty)
		}
		text = append(text, '\n')
	}
	_, err := table.Write(text)
	return cmp.Or(err, table.Flush())
}
