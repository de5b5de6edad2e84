package roster

import (
	"cmp"
	"math"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// partyDetails stand in for the sentences that name players, so that no record goes on naming one who was erased.
var partyDetails = map[domain.Reason]string{
	domain.ReasonDeclined:     "A member of the party declined the ready check.",
	domain.ReasonNoAnswer:     "A member of the party did not answer the ready check.",
	domain.ReasonDodged:       "The party's match was aborted.",
	domain.ReasonPenalised:    "A member of the party was given a cooldown.",
	domain.ReasonRulesChanged: "The rules changed, and no longer allowed the party's ticket.",
}

// noteEnd keeps how a ticket ended in the revised record of one of its players. A match says all of that itself.
func noteEnd(p *store.Player, t *store.Ticket, player int) {
	p.LastSearch = nil
	if t.State == domain.TicketMatched {
		return
	}
	last := searchOf(t, player, t.EndedAt)
	last.State = t.State
	last.Reason, last.Detail = t.Reason, t.Detail
	if len(t.Players) > 1 {
		last.Detail = cmp.Or(partyDetails[t.Reason], t.Detail)
	}
	p.LastSearch = last
}

// noteRemoval is [noteEnd] for a player whose ticket goes on without them.
func noteRemoval(p *store.Player, t *store.Ticket, player int, now time.Time) {
	last := searchOf(t, player, now)
	last.State = domain.TicketCancelled
	last.Reason, last.Detail = domain.ReasonRequested, "Taken off the party's ticket."
	p.LastSearch = last
}

func searchOf(t *store.Ticket, player int, end time.Time) *domain.LastSearch {
	waited := end.Sub(cmp.Or(t.Standing(player).Since, t.QueuedAt))
	last := &domain.LastSearch{
		TicketID: t.ID, Queue: t.Queue, Region: t.Region, MatchID: t.MatchID,
		WaitS: math.Round(1000*max(waited, 0).Seconds()) / 1000, EndedAt: end,
	}
	if last.MatchID == "" && t.LastAbort != nil {
		last.MatchID = t.LastAbort.MatchID
	}
	return last
}

// noteGiven seats a player in a match that they did not search for, and keeps the way to the one that they did.
func noteGiven(p *store.Player, match string) {
	if p.LastSearch == nil && p.Match != "" {
		p.LastSearch = &domain.LastSearch{State: domain.TicketMatched, MatchID: p.Match}
	}
	p.Match = match
}
