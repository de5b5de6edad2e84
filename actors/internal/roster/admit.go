package roster

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func (l *ledger) admit(a Applicant, c *Change) Verdict {
	if earlier := l.tickets[a.ID]; earlier != nil {
		return repeat(earlier, a.TicketRequest)
	}
	var accounts [domain.MaxTeamSize]*account
	for i := range a.Players {
		accounts[i] = l.accounts[a.Players[i].ID]
		if err := refusal(accounts[i].player, a.At); err != nil {
			return Verdict{Err: err}
		}
	}
	t := &store.Ticket{Ticket: domain.Ticket{TicketRequest: *a.TicketRequest, State: domain.TicketSearching, QueuedAt: a.At}}
	for i := range t.Players {
		if standing := l.enrol(t, i, accounts[i], c.Queue); standing != (store.Standing{}) {
			if t.Standings == nil {
				t.Standings = make([]store.Standing, len(t.Players))
			}
			t.Standings[i] = standing
		}
	}
	t.Estimate = c.Estimate(&t.Ticket)
	l.tickets[t.ID] = t
	l.batch.Changes = append(l.batch.Changes, store.Change{Ticket: t, New: true})
	return Verdict{Ticket: t, Created: true}
}

func refusal(p *store.Player, now time.Time) (err *domain.Error) {
	switch {
	case p == nil:
	case p.Ticket != "":
		err = domain.ErrPlayerBusy.Errorf("player %q is already queued on ticket %q", p.ID, p.Ticket)
		err.Player, err.Ticket = p.ID, p.Ticket
	case now.Before(p.PenalisedUntil):
		err = domain.ErrPenalised.Errorf("player %q failed a ready check, and may queue again at %s", p.ID, p.PenalisedUntil.Format(time.RFC3339))
		err.Player, err.Until = p.ID, p.PenalisedUntil
	}
	return err
}

// enrol claims one of a ticket's players, and settles their MMR.
func (l *ledger) enrol(t *store.Ticket, i int, a *account, q *domain.Queue) store.Standing {
	p, given := l.revise(a, t.QueuedAt), t.Players[i].MMR
	if p.Ticket = t.ID; p.Since.After(t.QueuedAt) {
		p.Since = t.QueuedAt // the record came from a region whose time is ahead, and must not look erased to this ticket's match
	}
	rating, known := store.RatingOf(p, a.ratings, q.RatingPool)
	if given == nil {
		if !known {
			rating.MMR = q.StartMMR
		}
		limits := q.Bands.Range(t.Region)
		t.Players = slices.Clone(t.Players) // the request may be tried again
		t.Players[i].MMR = new(max(limits.MinMMR, min(rating.MMR, limits.MaxMMR)))
	} else if !known && q.Rating != domain.RatingNone {
		p.Starts = append(slices.Clip(p.Starts), store.Start{Pool: q.RatingPool, MMR: *given})
	}
	return store.Standing{Rated: given == nil, Uncertainty: rating.Uncertainty, Games: rating.Games, Protection: p.Protection}
}

// repeat answers a request whose id is taken.
func repeat(t *store.Ticket, r *domain.TicketRequest) Verdict {
	same := store.KeyOf(t.Queue, t.Region) == store.KeyOf(r.Queue, r.Region) && sameJSON(t.Data, r.Data) && len(t.Players) == len(r.Players)
	for i := 0; same && i < len(r.Players); i++ {
		a, b := t.Players[i], r.Players[i]
		same = a.ID == b.ID && a.Name == b.Name && a.LatencyMS == b.LatencyMS && sameJSON(a.Data, b.Data) &&
			a.PrimaryRole == b.PrimaryRole && a.SecondaryRole == b.SecondaryRole &&
			t.Standing(i).Rated == (b.MMR == nil) && (b.MMR == nil || *a.MMR == *b.MMR)
	}
	if !same {
		return Verdict{Err: domain.ErrTicketConflict.Errorf("ticket %q exists with another body", t.ID)}
	}
	return Verdict{Ticket: t}
}

// sameJSON ignores spacing, escapes and the order of keys.
func sameJSON(a, b json.RawMessage) bool {
	decode := func(text []byte) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&value) != nil {
			return nil // only if it is empty, since requests are checked
		}
		return value
	}
	return bytes.Equal(a, b) || reflect.DeepEqual(decode(a), decode(b))
}
