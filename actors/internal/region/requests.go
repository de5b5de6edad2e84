package region

import (
	"slices"

	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// serve applies creates, cancels and answers in one commit.
func (s *state) serve(requests []Timed, replies []Outcome) error {
	clock := s.Now()
	creates := make([]int, 0, len(requests))
	s.staged.Admit = make([]roster.Applicant, 0, len(requests))
	for i, r := range requests {
		if s.advance(r.At); r.At.IsZero() {
			s.advance(clock)
		}
		switch m := r.Message.(type) {
		case *Cancel:
			replies[i] = s.cancel(m)
		case *Answer:
			replies[i] = s.answer(m)
		case *Create:
			if err := s.recheck(&m.Request); err != nil {
				replies[i] = Outcome{Err: err}
			} else {
				creates = append(creates, i)
				s.staged.Admit = append(s.staged.Admit, roster.Applicant{TicketRequest: &m.Request, At: s.now})
			}
		}
	}
	verdicts, err := s.commit()
	for n, v := range verdicts {
		if v.Err != nil {
			replies[creates[n]].Err = v.Err
		} else {
			replies[creates[n]].Reply = Created{&v.Ticket.Ticket, v.Created}
		}
		if v.Created {
			s.arrive(s.adopt(v.Ticket))
			s.meter.Created.Inc()
		}
	}
	return err
}

// recheck holds a request to this region's rules. They may not be those that
// it was normalised by, after a reload or from another node.
func (s *state) recheck(r *domain.TicketRequest) (err error) {
	if s.source == nil {
		return domain.ErrInvalid.Errorf("%q was removed from the rules", r.Queue).In("queue")
	}
	picked := func(role string) bool { return role == domain.RoleFill || slices.Contains(s.rules.Roles, role) }
	fits := len(r.Players) <= s.rules.MaxParty && r.Queue == s.queueName && r.Region == s.regionName &&
		len(s.rules.Regions)+len(s.rules.Bands.Ranges) == 0
	for _, p := range r.Players {
		fits = fits && picked(p.PrimaryRole) && (p.SecondaryRole == "" || picked(p.SecondaryRole))
	}
	if !fits {
		*r, err = s.normalise(*r)
	}
	return err
}

func (s *state) normalise(r domain.TicketRequest) (domain.TicketRequest, error) {
	return domain.Rules{Queues: map[string]*domain.Queue{s.queueName: s.rules}}.Normalise(r)
}

func (s *state) cancel(c *Cancel) Outcome {
	t := s.tickets[c.Ticket]
	switch {
	case t == nil || t.record.State == domain.TicketPlacing && c.Reason == domain.ReasonRequested:
		return Outcome{Err: errMissed}
	case t.record.State == domain.TicketSearching:
		s.dequeue(t, false)
		s.end(t, domain.TicketCancelled, c.Reason, "")
	case c.Reason != domain.ReasonRequested:
		s.abort(s.forming[t.record.MatchID], c.Reason, only(t, "One of its players was erased."))
	default:
		s.decline(t, c.Player)
	}
	return Outcome{Reply: &t.record.Ticket}
}

func (s *state) answer(a *Answer) Outcome {
	t := s.tickets[a.Ticket]
	if t == nil || t.record.State != domain.TicketAccepting || t.record.MatchID != a.Match {
		return Outcome{Err: errMissed}
	}
	f := s.forming[a.Match]
	switch {
	case s.now.After(f.record.AcceptBy):
		s.lapse(f)
		return Outcome{Err: errMissed}
	case !a.Accept:
		s.decline(t, a.Player)
	case !slices.Contains(t.record.Accepted, a.Player):
		s.revise(t, domain.TicketAccepting, func(next *store.Ticket) {
			next.Accepted = append(slices.Clip(next.Accepted), a.Player)
		})
		if !slices.ContainsFunc(f.tickets, func(t *ticket) bool { return len(t.silent()) > 0 }) {
			s.place(f)
		}
	}
	return Outcome{Reply: &t.record.Ticket}
}
