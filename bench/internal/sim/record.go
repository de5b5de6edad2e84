package sim

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/population"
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
	chooser  *population.Chooser                           // nil unless a scenario has several queues
	epoch    time.Time
	drains   bool           // it goes on past its duration, until nobody waits
	live     map[string]int // each waiting ticket's first visit
	backlog  *backlog
	present  Second
	games    map[string]*game // that are running, by the engine's id
	gameEnds agenda[*game]
	exits    agenda[exit]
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

func newRecord(s Setup, epoch time.Time) *Record {
	return &Record{Setup: s, epoch: epoch, live: map[string]int{}, games: map[string]*game{}}
}

func (r *Record) arrive(arrivals []domain.Arrival, refusals []actors.Refusal) {
	r.Arrivals = append(r.Arrivals, arrivals...)
	for i := range arrivals {
		a := &arrivals[i]
		state := domain.TicketSearching
		if len(refusals) > 0 && refusals[0].Arrival == i {
			refusals = refusals[1:]
			state = ""
			r.present.Unmatched += len(a.Players)
		} else {
			r.follow(a)
		}
		ticket := population.FirstChoice(r.Rules, a.TicketRequest)
		q := r.Rules.Queues[ticket.Queue]
		ticket, _ = q.Renormalise(ticket) // one that is refused counts as it came
		site := ticket.BestSite()
		for _, p := range ticket.Players {
			v := Visit{
				Player: p.ID, Region: ticket.Region, PrimaryRole: p.PrimaryRole, SecondaryRole: p.SecondaryRole,
				MMR: q.StartMMR, PartySize: len(a.Players), Queued: a.QueuedAt.Sub(r.epoch), State: state,
			}
			v.Queues = a.QueueNames()
			v.BestSite, v.BestPingMS = site, p.Pings[site]
			if p.MMR != nil {
				v.MMR = *p.MMR
			}
			if len(p.Roles) > 0 {
				v.PrimaryRole = strings.Join(slices.Sorted(slices.Values(p.Roles)), "+")
			}
			r.Visits = append(r.Visits, v)
		}
		r.present.Arrived += len(a.Players)
	}
}

// follow notes a ticket that the engine took, whose visits come next.
func (r *Record) follow(a *domain.Arrival) {
	r.live[a.ID] = len(r.Visits)
	r.backlog.begin(a.Players)
	if r.Scenario.RecordQueue {
		r.Line.join(a)
	}
}

// Deferred counts a trace's tickets that were queued late, since one of their players was still waiting.
func (r *Record) Deferred() int {
	if r.backlog == nil {
		return 0
	}
	return r.backlog.released
}

// party returns the visits of a waiting ticket.
func (r *Record) party(ticket string) []Visit {
	if first, ok := r.live[ticket]; ok {
		return r.Visits[first : first+r.Visits[first].PartySize]
	}
	return nil
}

func (r *Record) leave(t *domain.Ticket) {
	party := r.party(t.ID)
	for i := range party {
		party[i].State = t.State
		party[i].WaitS = t.EndedAt.Sub(t.QueuedAt).Seconds()
		party[i].Estimate = t.Estimate
	}
	r.present.Unmatched += len(party)
	r.backlog.end(party)
	delete(r.live, t.ID)
	r.Line.leave(t.Region, t.ID)
}

func (r *Record) match(formed *domain.Match) {
	m := *formed
	m.ID = "m" + strconv.Itoa(len(r.Matches)+1)
	r.Matches = append(r.Matches, &m)
	if r.Scenario.RecordQueue {
		r.Line.match(&m, r.epoch)
	}
	r.admit(&m, Seats(&m))
}

// admit ends the visits of players who have these seats of a match.
func (r *Record) admit(m *domain.Match, seats []domain.Seat) {
	for _, seat := range seats {
		party := r.party(seat.Ticket)
		if i := slices.IndexFunc(party, func(v Visit) bool { return v.Player == seat.ID }); i >= 0 {
			v := &party[i]
			v.State = domain.TicketMatched
			v.WaitS = seat.WaitS
			v.Role = seat.Role
			v.Fit = seat.Fit
			v.Estimate = seat.Estimate
			v.Played = m.Queue
			v.Site = m.Site
			v.PingMS = seat.LatencyMS
			v.Joined = !seat.JoinedAt.IsZero()
		}
		r.present.WaitedS += seat.WaitS
	}
	for _, seat := range seats {
		r.backlog.end(r.party(seat.Ticket))
		delete(r.live, seat.Ticket)
		r.Line.leave(m.Region, seat.Ticket)
	}
	r.present.Matched += len(seats)
}

// Seats lists the players of all a match's teams.
func Seats(m *domain.Match) (seats []domain.Seat) {
	for _, team := range m.Teams {
		seats = append(seats, team.Players...)
	}
	return seats
}

func (r *Record) count(now time.Time) {
	s := &r.present
	for end, g := range r.gameEnds.due(now) {
		r.seat(g, -g.playing, end)
		delete(r.games, g.ID)
	}
	s.At = now.Sub(r.epoch)
	s.Searching = s.Arrived - s.Matched - s.Unmatched
	r.Seconds = append(r.Seconds, *s)
}

// close gives those who still wait their wait so far, and their first estimate.
func (r *Record) close(ctx context.Context, engine *actors.Virtual) error {
	for _, running := range r.gameEnds.entries {
		r.seat(running.thing, 0, engine.Now())
	}
	for id := range r.live {
		t, err := engine.CancelTicket(ctx, id) // reading it would bring its estimate up to date
		if err != nil {
			return err
		}
		party := r.party(id)
		for i := range party {
			party[i].WaitS = engine.Now().Sub(t.QueuedAt).Seconds()
			party[i].Estimate = t.Estimate
		}
	}
	return nil
}
