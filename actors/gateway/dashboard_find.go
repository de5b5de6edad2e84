package gateway

import (
	"cmp"
	"errors"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// shownMatches is how many of a region's or a player's the page shows.
const shownMatches = 8

// findings are whatever has an id. A player, a ticket and a match that share one have nothing to do with each other.
type findings struct {
	Player *playerFindings `json:"player,omitempty"`
	Ticket *progress       `json:"ticket,omitempty"`
	Match  *domain.Match   `json:"match,omitempty"`
}

// progress is a ticket, with why it waits or the match that it is in.
type progress struct {
	Ticket      *ticketView         `json:"ticket,omitempty"`
	Explanation *domain.Explanation `json:"explanation,omitempty"`
	Match       *domain.Match       `json:"match,omitempty"`
	// TimeoutS is the wait at which a searching ticket ends.
	TimeoutS float64 `json:"timeout_s,omitempty"`
}

type playerFindings struct {
	progress
	Profile domain.Profile `json:"profile"`
	Matches []domain.Match `json:"matches"`
}

func (r *request) find() (f findings, err error) {
	id := r.query().Get("id")
	ticket, noTicket := r.progress(id)
	if ticket.Ticket != nil {
		f.Ticket = &ticket
	}
	var noPlayer error
	f.Player, noPlayer = r.findPlayer(id)
	f.Match, err = r.findMatch(id)
	return f, cmp.Or(noTicket, noPlayer, err)
}

func (r *request) progress(ticketID string) (p progress, err error) {
	t, err := ifAny(r.engine.Ticket(r.Context(), ticketID))
	if t == nil {
		return p, err
	}
	p.Ticket = new(r.viewTicket(*t))
	if t.State == domain.TicketSearching {
		p.TimeoutS = r.timeout(t).Seconds()
		p.Explanation, err = ifAny(r.engine.Explain(r.Context(), ticketID))
	} else {
		p.Match, err = r.findMatch(t.MatchID)
	}
	return p, err
}

// timeout is that of the last of a ticket's queues that it would leave.
func (r *request) timeout(t *domain.Ticket) (longest time.Duration) {
	rules := r.engine.Rules()
	for _, name := range t.QueueNames() {
		if q := rules.Queues[name]; q != nil {
			longest = max(longest, q.Timeout)
		}
	}
	return longest
}

// latestTicket is the id of a player's live ticket, or else of the last one if that found no match.
func latestTicket(p domain.Profile) string {
	if last := p.LastSearch; p.TicketID == "" && last != nil && last.State != domain.TicketMatched {
		return last.TicketID
	}
	return p.TicketID
}

func (r *request) findPlayer(id string) (*playerFindings, error) {
	if domain.CheckID("id", id) != nil {
		return nil, nil //nolint:nilerr // nobody has played under such an id
	}
	profile, known, err := r.profile(id)
	if err != nil {
		return nil, err
	}
	f := playerFindings{Profile: profile}
	f.progress, err = r.progress(latestTicket(profile))
	if err != nil {
		return nil, err
	}
	if f.Ticket != nil && !f.Ticket.HasPlayer(id) {
		f.progress = progress{} // the id has since gone to another ticket
	}
	if f.Ticket == nil {
		f.Match, err = r.findMatch(f.Profile.MatchID)
		if err != nil {
			return nil, err
		}
	}
	f.Matches, err = r.newestMatches(actors.Filter{Player: id})
	if !known && f.Ticket == nil && len(f.Matches) == 0 {
		return nil, err
	}
	return &f, err
}

func (r *request) findMatch(id string) (*domain.Match, error) {
	m, err := r.engine.Match(r.Context(), id)
	return ifAny(r.viewMatch(m), err)
}

// newestMatches returns as many as the page shows, in the caller's view.
func (r *request) newestMatches(f actors.Filter) ([]domain.Match, error) {
	f.NewestFirst = true
	f.Limit = shownMatches
	matches, _, err := r.engine.Matches(r.Context(), f)
	return each(matches, r.viewMatch), err
}

// ifAny turns the refusals that mean "there is none" into nil.
func ifAny[T any](value T, err error) (*T, error) {
	if err == nil {
		return &value, nil
	} else if errors.Is(err, domain.ErrNotFound) || errors.Is(err, domain.ErrWrongState) {
		return nil, nil
	}
	return nil, err
}
