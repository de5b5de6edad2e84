package view

import "github.com/muster/muster/domain"

// Match returns what the audience sees of a match. No token is shown one, and all the others see MMR, tags and data.
func (a Audience) Match(m domain.Match) domain.Match {
	seen := domain.Match{
		ID:           m.ID,
		Queue:        m.Queue,
		Region:       m.Region,
		Site:         m.Site,
		State:        m.State,
		Reason:       m.Reason,
		MatchedAt:    m.MatchedAt,
		AcceptBy:     m.AcceptBy,
		EndedAt:      m.EndedAt,
		Teams:        each(m.Teams, team),
		OpenSeats:    m.OpenSeats,
		Chosen:       m.Chosen,
		Cost:         cost(m.Cost),
		RulesVersion: m.RulesVersion,
		Given:        m.Given,
		Rated:        m.Rated,
		Backfill:     optional(m.Backfill, offer),
		AtFault:      m.AtFault,
		Dropouts:     each(m.Dropouts, dropout),
		Result:       optional(m.Result, result),
		Changes:      each(m.Changes, ratingChange),
	}
	if a.connection {
		seen.Connection = m.Connection
	}
	return seen
}

func team(t domain.Team) domain.Team {
	return domain.Team{
		Name:      t.Name,
		MMR:       t.MMR,
		WinChance: t.WinChance,
		Players:   each(t.Players, seat),
		OpenSeats: t.OpenSeats,
		OpenRoles: t.OpenRoles,
		Left:      each(t.Left, seat),
	}
}

func seat(s domain.Seat) domain.Seat {
	return domain.Seat{
		ID:         s.ID,
		Name:       s.Name,
		Ticket:     s.Ticket,
		Party:      s.Party,
		Role:       s.Role,
		Fit:        s.Fit,
		MMR:        s.MMR,
		LatencyMS:  s.LatencyMS,
		WaitS:      s.WaitS,
		JoinedAt:   s.JoinedAt,
		Tags:       s.Tags,
		Estimate:   optional(s.Estimate, estimate),
		Data:       s.Data,
		TicketData: s.TicketData,
	}
}

func cost(c domain.Cost) domain.Cost {
	return domain.Cost{
		MMR:         c.MMR,
		Latency:     c.Latency,
		Roles:       c.Roles,
		Parties:     c.Parties,
		TeamGap:     c.TeamGap,
		Credit:      c.Credit,
		Lanes:       c.Lanes,
		Constraints: c.Constraints,
		OpenSeats:   c.OpenSeats,
	}
}

func dropout(d domain.Dropout) domain.Dropout {
	return domain.Dropout{Player: d.Player, Reason: d.Reason, At: d.At}
}

func offer(o domain.Offer) domain.Offer {
	return domain.Offer{Since: o.Since, Until: o.Until, Seats: o.Seats}
}

func result(r domain.Result) domain.Result {
	return domain.Result{
		Winner:      r.Winner,
		Ranks:       r.Ranks,
		Outcome:     r.Outcome,
		Leavers:     r.Leavers,
		Scores:      r.Scores,
		Performance: r.Performance,
		Weight:      r.Weight,
	}
}

func ratingChange(c domain.RatingChange) domain.RatingChange {
	return domain.RatingChange{
		Player:  c.Player,
		Pool:    c.Pool,
		MatchID: c.MatchID,
		At:      c.At,
		Before:  c.Before,
		After:   c.After,

		TierBefore: c.TierBefore,
		TierAfter:  c.TierAfter,
	}
}
