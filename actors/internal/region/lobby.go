package region

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
	"github.com/muster/muster/domain/search"
)

// A Balancing is a request for the best splits of a lobby.
type Balancing struct {
	Rules domain.Rules
	Queue string
	// Learned is what the queue's pool has, and may be nil.
	Learned *rating.Learned
	Lobby   domain.Lobby
}

// Splits rates the players as a region would, and describes their splits as it would a match. It needs no region,
// and writes nothing.
func (b Balancing) Splits(ctx context.Context, from store.Store) ([]domain.Split, error) {
	noID := func(byte) string { return "" }
	c := empty(Setup{Key: store.KeyOf(b.Queue, domain.GlobalRegion), Rules: b.Rules, NewID: noID}, store.Fence{})
	c.now = time.Unix(0, 0)
	c.learned = b.Learned
	parties, err := c.rules.NormaliseLobby(b.Lobby)
	if err != nil {
		return nil, err
	}
	var wants Wants
	for _, party := range parties {
		wants.ratingsOf(party.Players, c.rules)
	}
	c.known, err = wants.Read(ctx, from)
	if err != nil {
		return nil, err
	}
	return c.balance(parties, max(b.Lobby.Alternatives, 1))
}

func (c *Core) balance(parties []domain.TicketRequest, most int) ([]domain.Split, error) {
	var entries []*search.Entry
	guests := map[string]*guest{}
	for i, party := range parties {
		g := c.welcome(party)
		if err := c.rules.CheckRated(&g.record.TicketRequest); err != nil {
			return nil, inField(fmt.Sprintf("parties[%d]", i), err)
		}
		guests[g.record.ID] = g
		entries = append(entries, c.entryOf(g.record, uint64(i)))
	}
	lineups, err := search.Balance(c.rules, entries, most)
	if err != nil {
		return nil, inField("parties", err)
	}
	var splits []domain.Split
	for _, lineup := range lineups {
		seated := make([]*guest, len(lineup.Seats))
		for i, seat := range lineup.Seats {
			seated[i] = guests[seat.Entry.Ticket.ID]
		}
		m := c.draftGuests(lineup, seated)
		splits = append(splits, domain.Split{Teams: m.Teams, TeamGap: round(m.TeamGap()), Cost: m.Cost})
	}
	return splits, nil
}

func inField(field string, err error) error {
	if refusal, ok := errors.AsType[*domain.Error](err); ok {
		return refusal.In(field)
	}
	return err
}

// A guest is a party that never queued. Its record stands in for a ticket, under its seats' [domain.Seat.Group].
type guest struct {
	ticket
	party string // empty for one who came alone
}

// welcome rates a normalised party, whose id is its name.
func (c *Core) welcome(party domain.TicketRequest) *guest {
	g := &guest{party: party.ID}
	party.ID = (&domain.Seat{ID: party.Players[0].ID, Party: g.party}).Group()
	g.record = &store.Ticket{Ticket: domain.Ticket{TicketRequest: party, QueuedAt: c.now}}
	c.addStandings(g.record)
	return g
}

// draftGuests is [Core.draft] for a line-up that has no tickets.
func (c *Core) draftGuests(lineup search.Lineup, seated []*guest) *store.Match {
	tickets := make([]*ticket, len(seated))
	for i, g := range seated {
		tickets[i] = &g.ticket
	}
	m := c.draft(lineup, tickets).record
	next := 0
	for _, seat := range m.Seats {
		seat.Ticket, seat.Party = "", seated[next].party
		seat.LatencyMS = seated[next].record.Players[lineup.Seats[next].Player].LatencyMS
		next++
	}
	return m
}
