package region

import (
	"math"
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
	"github.com/muster/muster/domain/search"
)

// commitSize is the most matches in one commit. The region forms the next ones meanwhile.
const commitSize = 256

// form makes a match of each draft, and appends them to matches.
func (s *state) form(matches []*domain.Match, drafts []*forming) ([]*domain.Match, error) {
	for some := range slices.Chunk(drafts, commitSize) {
		first := len(matches)
		s.staged.Updates = slices.Grow(s.staged.Updates, len(some)*(s.rules.Teams*s.rules.Seats()+1))
		for _, f := range some {
			f.record.ID = s.NewID()
			s.askAll(f)
			matches = append(matches, &f.record.Match)
		}
		formed := matches[first:]
		s.afterCommit = append(s.afterCommit, func() { s.count(formed) })
		if _, err := s.send(); err != nil {
			return nil, err
		}
		for _, f := range some {
			for _, t := range f.tickets {
				s.dequeue(t, true)
			}
		}
	}
	return matches, nil
}

func (s *state) count(matches []*domain.Match) {
	for _, m := range matches {
		s.meter.Matched(m)
		s.recent.matched(m, s.now)
	}
}

func (s *state) describe(lineup search.Lineup) *forming {
	size := s.rules.Seats()
	m := &store.Match{Match: domain.Match{
		Queue: s.queueName, Region: s.regionName, MatchedAt: s.now, Teams: make([]domain.Team, s.rules.Teams),
		Cost: roundCost(lineup.Cost),
	}}
	if s.rules.Rating != domain.RatingNone {
		m.Pool, m.Model = s.rules.RatingPool, s.rules.Rating
	}
	f := &forming{record: m, anchor: lineup.Anchor.Seq, tickets: make([]*ticket, 0, len(lineup.Seats))}
	seats, ratings := make([]domain.Seat, len(lineup.Seats)), make([]domain.Rating, len(lineup.Seats))
	for i, seat := range lineup.Seats {
		t := s.tickets[seat.Entry.Ticket.ID]
		if seat.Player == 0 {
			f.tickets = append(f.tickets, t)
		}
		p, standing := &t.record.Players[seat.Player], t.record.Standing(seat.Player)
		seats[i] = domain.Seat{
			ID: p.ID, Name: p.Name, Ticket: t.record.ID, Fit: seat.Fit, MMR: *p.MMR, LatencyMS: p.LatencyMS,
			WaitS: round(s.now.Sub(t.record.QueuedAt).Seconds()), Estimate: t.record.Estimate, Data: p.Data, TicketData: t.record.Data,
		}
		if len(s.rules.Roles) > 0 {
			seats[i].Role = s.rules.Roles[i%size]
		}
		ratings[i] = domain.Rating{MMR: *p.MMR, Uncertainty: standing.Uncertainty, Games: standing.Games}
		m.Teams[i/size].MMR += *p.MMR
	}
	chance := rating.WinChance(s.rules, slices.Collect(slices.Chunk(ratings, size)))
	for i := range m.Teams {
		m.Teams[i] = domain.Team{MMR: round(m.Teams[i].MMR / float64(size)), WinChance: round(chance), Players: seats[i*size:][:size:size]}
		chance = 1 - round(chance)
	}
	return f
}

func roundCost(c domain.Cost) domain.Cost {
	return domain.Cost{
		MMR: round(c.MMR), Latency: round(c.Latency), Roles: round(c.Roles),
		Parties: round(c.Parties), TeamGap: round(c.TeamGap), Credit: round(c.Credit),
	}
}

// round keeps three decimals, which is all that a reader wants.
func round(x float64) float64 { return math.Round(x*1000) / 1000 }
