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

// A recorder plays one run, and fills in its record. The rest of it is of no use once the run is over.
type recorder struct {
	*Record
	chooser  *population.Chooser // nil unless a scenario has several queues
	live     map[string]int      // each waiting ticket's first visit
	backlog  *backlog
	present  Second
	games    map[string]*game // that are running, by the engine's id
	gameEnds agenda[*game]
	exits    agenda[exit]
}

func newRecorder(s Setup, epoch time.Time) *recorder {
	return &recorder{Record: &Record{Setup: s, epoch: epoch}, live: map[string]int{}, games: map[string]*game{}}
}

func (r *recorder) arrive(arrivals []domain.Arrival, refusals []actors.Refusal) {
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
func (r *recorder) follow(a *domain.Arrival) {
	r.live[a.ID] = len(r.Visits)
	r.backlog.begin(a.Players)
	if r.Scenario.RecordQueue {
		r.Line.join(a)
	}
}

// party returns the visits of a waiting ticket.
func (r *recorder) party(ticket string) []Visit {
	if first, ok := r.live[ticket]; ok {
		return r.Visits[first : first+r.Visits[first].PartySize]
	}
	return nil
}

func (r *recorder) leave(t *domain.Ticket) {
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

func (r *recorder) match(formed *domain.Match) {
	m := *formed
	m.ID = "m" + strconv.Itoa(len(r.Matches)+1)
	r.Matches = append(r.Matches, &m)
	if r.Scenario.RecordQueue {
		r.Line.match(&m, r.epoch)
	}
	r.admit(&m, Seats(&m))
}

// admit ends the visits of players who have these seats of a match.
func (r *recorder) admit(m *domain.Match, seats []domain.Seat) {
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

func (r *recorder) count(now time.Time) {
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
func (r *recorder) close(ctx context.Context, engine *actors.Virtual) error {
	if r.backlog != nil {
		r.deferred = r.backlog.released
	}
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
