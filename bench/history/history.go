// Package history rates players from finished games, predicting each game before it
// learns from it, and reads and writes ratings as CSV.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
	"github.com/muster/muster/domain/rating"
)

// A Result is how well a model foresaw a history, and the ratings that it ends with.
// In its scores, each pair of a game's teams whose order is known counts as a game.
type Result struct {
	Games int `json:"games"`
	// Accuracy is over the games that were won or lost. A prediction of exactly 0.5 is half right.
	// With no such game it is a coin's.
	Accuracy float64 `json:"accuracy"`
	// LogLoss is in nats, over the games that were not void. A draw is half a win. With no such game it is a coin's.
	LogLoss float64  `json:"log_loss"`
	Players []Player `json:"players"` // best first
	// Skipped counts the bad games that were passed over.
	Skipped int `json:"skipped"`

	Model domain.RatingModel `json:"model"`
	// CalibrationError is how far, on average, the favourites' wins were from their chances.
	CalibrationError float64                 `json:"calibration_error"`
	Calibration      []domain.CalibrationBin `json:"calibration"`
	// Constants are what the adaptive model found, in a user's terms. Learned is the same as a pool stores it.
	Constants *domain.LearnedConstants `json:"constants,omitempty"`
	Learned   rating.Learned           `json:"-"`

	score score
}

// A Player is a row of the leaderboard.
type Player struct {
	ID string `json:"id"`
	domain.Rating
	traces rating.Traces
}

// Rate replays the games under a queue's rating model.
func (h *History) Rate(q *domain.Queue) Result {
	p := pool{queue: q, players: map[string]*Player{}}
	var s score
	for _, game := range h.games {
		teams := p.teamsOf(game)
		for pair := range rating.Pairs(p.learned.Chances(q, teams), game.Result) {
			s.add(pair)
		}
		p.keep(p.learned.Learn(q, teams, game.Result))
	}
	return Result{
		Games: len(h.games), Skipped: h.skipped, Players: p.board(), Model: q.Model(),
		Accuracy: s.accuracy(), LogLoss: s.logLoss(), score: s,
		CalibrationError: s.calibration.Miss(), Calibration: s.calibration.Bins(),
		Constants: p.learned.Describe(q).Constants, Learned: p.learned,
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

// A pool is the ratings of a history, up to some game.
type pool struct {
	queue   *domain.Queue
	learned rating.Learned
	players map[string]*Player
}

func (p *pool) teamsOf(game *decode.Game) []rating.Team {
	partyOf := map[string]string{}
	for _, party := range game.Parties {
		for _, id := range party {
			partyOf[id] = party[0]
		}
	}
	teams := make([]rating.Team, len(game.Teams))
	for t, ids := range game.Teams {
		teams[t].Players = make([]rating.Player, len(ids))
		for i, id := range ids {
			seat := rating.Player{ID: id, Party: partyOf[id]}
			if known := p.players[id]; known != nil && known.Games > 0 {
				seat.Rating, seat.Traces = known.Rating, known.traces
			} else {
				seat.Rating = p.learned.Newcomer(p.queue)
				seat.New = true
			}
			teams[t].Players[i] = seat
		}
	}
	for t, side := range game.Sides {
		teams[t].Side = side
	}
	return teams
}

func (p *pool) keep(teams []rating.Team) {
	for _, team := range teams {
		for _, seat := range team.Players {
			known := p.players[seat.ID]
			if known == nil {
				known = &Player{ID: seat.ID}
				p.players[seat.ID] = known
			}
			known.Rating, known.traces = seat.Rating, seat.Traces
		}
	}
}

func (p *pool) board() []Player {
	board := make([]Player, 0, len(p.players))
	for _, player := range p.players {
		board = append(board, *player)
	}
	slices.SortFunc(board, func(a, b Player) int { return cmp.Or(cmp.Compare(b.MMR, a.MMR), cmp.Compare(a.ID, b.ID)) })
	return board
}

// surest keeps one certain and wrong prediction from making the log loss infinite.
const surest = 1 - 1e-12

// A score sums up how well pairs of teams were foreseen.
type score struct {
	played, decided, right, loss float64
	calibration                  rating.Calibration
}

func (s *score) add(pair rating.Pair) {
	s.calibration.Add(pair)
	chance := max(1-surest, min(pair.Chance, surest))
	s.played++
	s.loss -= pair.Points*math.Log(chance) + (1-pair.Points)*math.Log(1-chance)
	if pair.Points == 0.5 {
		return
	}
	s.decided++
	if pair.Level() {
		s.right += 0.5
	} else if (chance > 0.5) == (pair.Points == 1) {
		s.right++
	}
}

func (s *score) accuracy() float64 {
	if s.decided == 0 {
		return 0.5
	}
	return s.right / s.decided
}

func (s *score) logLoss() float64 {
	if s.played == 0 {
		return math.Ln2
	}
	return s.loss / s.played
}
