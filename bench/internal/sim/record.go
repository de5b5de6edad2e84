package sim

import (
	"context"
	"time"

	"github.com/muster/muster/domain"
)

// A Record is everything that happened in one run.
type Record struct {
	Setup
	Arrivals []domain.Arrival
	// Matches are numbered m1, m2 and so on, as a replay of the arrivals numbers them. They are as they formed.
	Matches []*domain.Match
	// Visits are in order of arrival.
	Visits   []Visit
	Seconds  []Second
	SeatTime SeatTime
	// Learning is for a closed loop, and Line for a scenario with record_queue.
	Learning []Lesson
	Line     Line

	again    func(context.Context, Setup) (*Record, error) // plays the same players
	epoch    time.Time
	drains   bool // it goes on past its duration, until nobody waits
	deferred int
}

// A Visit is one player's one stay in the queue.
type Visit struct {
	Player, Region             string
	PrimaryRole, SecondaryRole string
	MMR                        float64
	PartySize                  int
	// Queues are those that the ticket asked for, with its first choice first.
	Queues []string
	// BestSite is the ticket's, and BestPingMS the player's own ping to it.
	BestSite   string
	BestPingMS float64
	Queued     time.Duration // since the start

	// State is how the ticket ended, or searching if the run ended first. It is empty for one that was refused.
	State    domain.TicketState
	WaitS    float64
	Played   string // the queue of its match
	Site     string
	PingMS   float64
	Joined   bool // a game that was running
	Role     string
	Fit      domain.Fit
	Estimate *domain.Estimate // as first given
}

// Matched reports whether the visit led to a game.
func (v Visit) Matched() bool { return v.State == domain.TicketMatched }

// OffRole reports whether that game was on another role than the first pick.
func (v Visit) OffRole() bool { return v.Matched() && v.Fit != domain.FitPrimary }

// A Second counts players at the end of one step.
type Second struct {
	At                 time.Duration
	Searching, Playing int
	// These are totals so far.
	Arrived, Matched, Unmatched int
	WaitedS                     float64 // by those matched
}

// Deferred counts a trace's tickets that were queued late, since one of their players was still waiting.
func (r *Record) Deferred() int { return r.deferred }

// Seats lists the players of all a match's teams.
func Seats(m *domain.Match) (seats []domain.Seat) {
	for _, team := range m.Teams {
		seats = append(seats, team.Players...)
	}
	return seats
}
