package store

import (
	"time"

	"github.com/muster/muster/domain"
)

// A Ticket is stored with what its players brought to it.
type Ticket struct {
	domain.Ticket
	Stamp
	// Standings has one a player, or is nil if all are zero.
	Standings []Standing `json:"standings,omitempty"`
	// Seq is its place in line, for as long as its region's epoch is Epoch.
	Seq   uint64 `json:"seq,omitempty"`
	Epoch int64  `json:"epoch,omitempty"`
	// Played is how long a successor's forerunners were in matches, while their timeout stood still.
	Played time.Duration `json:"played,omitempty"`
	// CancelWanted means that a cancel came during placement. It takes effect if that fails.
	CancelWanted bool `json:"cancel_wanted,omitempty"`
	// Taken means that Queue is about to change it, and that its other queues may not.
	Taken bool `json:"taken,omitempty"`
	// Others has its presences in the rest of its Queues.
	Others []Presence `json:"others,omitempty"`
	// FirstBody is a digest of the request that made it, if it lists its queues or once its players have changed.
	FirstBody string `json:"first_body,omitempty"`
	// Join is set while it is on its way into a running match.
	Join *Join `json:"join,omitempty"`
}

// A Join is one ticket's part in filling a running match's seats.
type Join struct {
	ID      string    `json:"id"` // shared by the tickets that join together
	PlaceBy time.Time `json:"place_by,omitzero"`
	// Seats has one a player. Their teams are places in the queue's shape.
	Seats []domain.TicketSeat `json:"seats"`
}

// A Standing is what the store knew of a player when their ticket was admitted.
type Standing struct {
	Rated       bool    `json:"rated,omitempty"` // the request had no MMR, so the ticket has the stored one
	Uncertainty float64 `json:"uncertainty,omitempty"`
	Games       int     `json:"games,omitempty"`
	Protection  float64 `json:"protection,omitempty"`
	// These three are only for one who is Rated. New means that they had no rating, and so have a newcomer's.
	New         bool `json:"new,omitempty"`
	Provisional bool `json:"provisional,omitempty"`
	// Bonus is how much stronger their party makes them, in MMR.
	Bonus float64 `json:"bonus,omitempty"`
	// Since is when they came, if that was after the ticket did.
	Since time.Time `json:"since,omitzero"`
	// Past has no Recent in a ticket that a database gives. [Player.PastBefore] has all of it.
	Past *Past `json:"past,omitempty"`
}

// TimeoutFrom is when its timeout began to run, had that never stood still.
func (t *Ticket) TimeoutFrom() time.Time { return t.QueuedAt.Add(t.Played) }

// Standing returns one player's.
func (t *Ticket) Standing(player int) Standing {
	if t.Standings == nil {
		return Standing{}
	}
	return t.Standings[player]
}

// A Match is stored with what its result needs.
type Match struct {
	domain.Match
	Stamp
	// Pool is the queue's rating pool when the match formed, or empty if it was unrated.
	Pool    string             `json:"pool,omitempty"`
	Model   domain.RatingModel `json:"model,omitempty"`
	PlaceBy time.Time          `json:"place_by,omitzero"`
	ReadyAt time.Time          `json:"ready_at,omitzero"`
	ByRole  bool               `json:"by_role,omitempty"` // it formed under rating_by_role
	// Counted is set as it becomes ready. An earlier release kept no hourly sums, so its matches are in none.
	Counted bool `json:"counted,omitempty"`
	// Uneven means that it started with like teams of different sizes, or with no opponent.
	Uneven bool `json:"uneven,omitempty"`
	// Newcomers are those who were seated at a newcomer's MMR, since they had no rating and gave none.
	Newcomers []string `json:"newcomers,omitempty"`
	// Places has each team's index in the queue's shape. It is nil if they are the same.
	Places []int `json:"places,omitempty"`
	// TimedOut means that its result is only the void that came of having none.
	TimedOut bool `json:"timed_out,omitempty"`
	// Refill is set once its ready check has gone on without someone.
	Refill  *Refill `json:"refill,omitempty"`
	Verdict Verdict `json:"verdict,omitzero"`
	// ServerHandle is how the placer finds its game server again.
	ServerHandle string `json:"server_handle,omitempty"`
	// A match that was given has a digest of its Request. Its Guests stand in for tickets, by [domain.Seat.Group].
	Request string             `json:"request,omitempty"`
	Guests  map[string]*Ticket `json:"guests,omitempty"`
}

// A Refill is a large lobby's search for players in place of those who failed its ready check.
type Refill struct {
	Wanted int           `json:"wanted"` // players in all
	Since  time.Time     `json:"since"`
	Reason domain.Reason `json:"reason"`
	Lapses int           `json:"lapses,omitempty"` // of its deadline
}

// Place returns a team's index in the queue's shape.
func (m *Match) Place(team int) int {
	if m.Places == nil {
		return team
	}
	return m.Places[team]
}

// Live reports whether the match's region still has work to do on it. Such a match is found at a load.
func (m *Match) Live() bool {
	return m.State == domain.MatchAccepting || m.State == domain.MatchPlacing || m.Backfill != nil
}

// Finish ends a ready match, and with it any offer of its seats.
func (m *Match) Finish(at time.Time) {
	m.State = domain.MatchFinished
	m.EndedAt = at
	m.Backfill = nil
}

// PlayerIDs lists the players, team by team.
func (m *Match) PlayerIDs() [][]string {
	teams := make([][]string, len(m.Teams))
	for t, team := range m.Teams {
		for _, seat := range team.Players {
			teams[t] = append(teams[t], seat.ID)
		}
	}
	return teams
}
