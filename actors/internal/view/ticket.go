package view

import (
	"encoding/json"
	"slices"

	"github.com/muster/muster/domain"
)

// refusedByRules stands for a detail that quotes the MMR, tag or id which the rules refused.
const refusedByRules = "The rules changed, and no longer allow this ticket."

// Token returns a ticket as one of its players sees it. A queue is nil if the rules no longer have it.
// Others are the rest that the ticket named. Each has had the same request, so what any of them hides is hidden.
func Token(t domain.Ticket, player string, q *domain.Queue, others ...*domain.Queue) domain.Ticket {
	shown := func(what string) bool {
		hides := func(q *domain.Queue) bool { return q == nil || !q.Shows(what) }
		return !hides(q) && !slices.ContainsFunc(others, hides)
	}
	a := Audience{mmr: shown(domain.ShowMMR), tags: shown(domain.ShowTags), data: shown(domain.ShowData), connection: true}
	seen := a.Ticket(t)
	if t.State == domain.TicketTimedOut {
		why := Explanation(domain.Explanation{Reason: t.Reason, Summary: t.Detail}, q)
		seen.Reason, seen.Detail = why.Reason, why.Summary
	}
	if own, ok := t.PlayerConnections[player]; ok {
		seen.PlayerConnections = map[string]json.RawMessage{player: own}
	}
	return seen
}

// Ticket returns what the audience sees of a ticket.
func (a Audience) Ticket(t domain.Ticket) domain.Ticket {
	seen := domain.Ticket{
		TicketRequest: a.request(t.TicketRequest),
		State:         t.State,
		Reason:        t.Reason,
		Detail:        t.Detail,
		QueuedAt:      t.QueuedAt,
		EndedAt:       t.EndedAt,
		Estimate:      optional(t.Estimate, estimate),
		MatchID:       t.MatchID,
		AcceptBy:      t.AcceptBy,
		Accepted:      t.Accepted,
		Ready:         optional(t.Ready, readyCount),
		LeftQueues:    t.LeftQueues,
		LastAbort:     optional(t.LastAbort, abort),
		Seats:         each(t.Seats, ticketSeat),
		Chosen:        t.Chosen,
		NextTicketID:  t.NextTicketID,
		FirstTicketID: t.FirstTicketID,
	}
	seesWholeRequest := a.mmr && a.tags && a.avoids
	if t.Reason == domain.ReasonRulesChanged && !seesWholeRequest {
		seen.Detail = refusedByRules
	}
	if a.connection {
		seen.Connection = t.Connection
	}
	if a.joinSecrets {
		seen.PlayerConnections = t.PlayerConnections
	}
	return seen
}

func (a Audience) request(r domain.TicketRequest) domain.TicketRequest {
	seen := domain.TicketRequest{
		ID:          r.ID,
		Queue:       r.Queue,
		Queues:      r.Queues,
		Region:      r.Region,
		Players:     each(r.Players, a.player),
		JoinRunning: r.JoinRunning,
	}
	if a.mmr {
		seen.MMRRange = optional(r.MMRRange, mmrRange)
	}
	if a.tags {
		seen.Tags, seen.Requires = r.Tags, r.Requires
	}
	if a.data {
		seen.Data = r.Data
	}
	if a.avoids {
		seen.Avoid = r.Avoid
	}
	return seen
}

func (a Audience) player(p domain.Player) domain.Player {
	seen := domain.Player{
		ID:            p.ID,
		Name:          p.Name,
		LatencyMS:     p.LatencyMS,
		Pings:         p.Pings,
		PrimaryRole:   p.PrimaryRole,
		SecondaryRole: p.SecondaryRole,
		Roles:         p.Roles,
	}
	if a.mmr {
		seen.MMR, seen.RoleMMR = p.MMR, p.RoleMMR
	}
	if a.tags {
		seen.Tags, seen.Requires = p.Tags, p.Requires
	}
	if a.data {
		seen.Data = p.Data
	}
	if a.avoids {
		seen.Avoid = p.Avoid
	}
	return seen
}

func mmrRange(r domain.MMRRange) domain.MMRRange { return domain.MMRRange{Min: r.Min, Max: r.Max} }

func estimate(e domain.Estimate) domain.Estimate {
	return domain.Estimate{P50S: e.P50S, P90S: e.P90S, NobodyInReach: e.NobodyInReach, NoMatchInSight: e.NoMatchInSight}
}

func readyCount(c domain.ReadyCount) domain.ReadyCount {
	return domain.ReadyCount{Accepted: c.Accepted, Of: c.Of}
}

func abort(a domain.Abort) domain.Abort {
	return domain.Abort{MatchID: a.MatchID, Reason: a.Reason, At: a.At}
}

func ticketSeat(s domain.TicketSeat) domain.TicketSeat {
	return domain.TicketSeat{ID: s.ID, Team: s.Team, Side: s.Side, Role: s.Role, Fit: s.Fit, Site: s.Site}
}
