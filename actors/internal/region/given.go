package region

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// Give makes a match of teams that were chosen elsewhere. It has no tickets, and no ready check.
type Give struct {
	call.Returns[Given]
	alone
	Request domain.MatchRequest `json:"request"` // normalised, with an id
}

// Given has the new match, or the earlier one that the request repeats.
type Given struct {
	Match *domain.Match `json:"match"`
	New   bool          `json:"new,omitempty"`
}

func init() { call.Register[*Give]("give") }

// Doubts is true of a refusal that an earlier try may have escaped.
func (*Give) Doubts(refusal domain.Code) bool { return refusal != domain.ErrMatchConflict }

func (m *Give) want(c *Core, w *Wants) {
	for _, team := range m.Request.Teams {
		for _, p := range team.Players {
			w.ratingsOf([]domain.Player{p.Player}, c.rules)
		}
	}
}

func (m *Give) step(c *Core) (call.Reply, error) {
	record, err := c.draftGiven(m.Request)
	if err != nil {
		c.propose(roster.Give{ID: m.Request.ID, Err: call.Refusal(err)}, m.judged)
		return nil, nil
	}
	record.Request = m.digest()
	if c.setup.PlacementTimeout == 0 {
		record.State = domain.MatchReady
		c.makeReady(record, domain.Server{})
	} else {
		record.State = domain.MatchPlacing
		record.PlaceBy = c.now.Add(c.setup.PlacementTimeout)
	}
	record.After(nil)
	c.propose(roster.Give{ID: record.ID, Match: record}, m.judged)
	return nil, nil
}

// digest is stored, to know a repeat by.
func (m *Give) digest() string {
	text, _ := json.Marshal(m.Request) // a normalised request has nothing that JSON lacks
	return fmt.Sprintf("%x", sha256.Sum256(canonical(text)))
}

func (m *Give) judged(c *Core, p roster.Proposal, v roster.Verdict) (call.Reply, error) {
	switch earlier := v.EarlierMatch; {
	case v.Err != nil:
		return nil, v.Err
	case earlier != nil && earlier.Request == m.digest():
		return Given{Match: &earlier.Match}, nil
	case earlier != nil:
		return nil, domain.ErrMatchConflict.Errorf("match %q exists with another body", m.Request.ID)
	}
	record := p.(roster.Give).Match
	c.recent.list(&record.Match)
	if record.State == domain.MatchPlacing {
		f := &forming{id: record.ID, record: record}
		c.forming[f.id] = f
		c.placing = append(c.placing, f)
	}
	if record.Backfill != nil {
		c.offer(record, nil)
	}
	return Given{Match: &record.Match, New: true}, nil
}

// draftGiven describes a request as a match that has no state yet, if the present rules take it.
func (c *Core) draftGiven(request domain.MatchRequest) (*store.Match, error) {
	request, places, err := c.setup.Rules.NormaliseMatch(request)
	if err != nil {
		return nil, err
	}
	if c.rules.Closed() {
		return nil, domain.ErrQueueClosed.Errorf("the queue %q is closed to new matches", c.queueName)
	}
	lineup := search.Lineup{Site: request.Site}
	var seated []*guest
	for i, team := range request.Teams {
		roles := c.shape[places[i]].Roles
		slices.SortStableFunc(team.Players, func(a, b domain.GivenPlayer) int {
			return cmp.Compare(slices.Index(roles, a.Role), slices.Index(roles, b.Role))
		})
		for n, g := range c.welcomeTeam(team.Players, request.Site) {
			p := team.Players[n]
			player := playerIndex(&g.record.TicketRequest, p.ID)
			lineup.Seats = append(lineup.Seats, search.Seat{Player: player, Team: places[i], Role: p.Role, Fit: p.Fit})
			seated = append(seated, g)
		}
	}
	m := c.draftGuests(lineup, seated)
	m.ID = request.ID
	m.Given, m.Rated = true, request.Rated
	if !slices.IsSorted(places) {
		m.Places = places // the teams keep the order in which they were given
	}
	if request.Rated != nil {
		m.Pool, m.Model, m.ByRole, m.Newcomers = "", "", false, nil
	}
	m.Guests = map[string]*store.Ticket{}
	for _, g := range seated {
		m.Guests[g.record.ID] = g.record
		for i := range g.record.Players {
			g.record.Players[i].Data = nil // the seat has it
		}
	}
	return m, nil
}

// welcomeTeam returns the party of each of a team's players.
func (c *Core) welcomeTeam(players []domain.GivenPlayer, site string) (guests []*guest) {
	parties := map[string]*guest{}
	for _, p := range players {
		g := parties[p.Party]
		if g == nil || p.Party == "" {
			g = c.welcome(partyOf(p, players, site))
			parties[p.Party] = g
		}
		guests = append(guests, g)
	}
	return guests
}

func partyOf(member domain.GivenPlayer, team []domain.GivenPlayer, site string) domain.TicketRequest {
	party := domain.TicketRequest{ID: member.Party}
	for _, p := range team {
		together := p.Party != "" && p.Party == member.Party
		if p.ID != member.ID && !together {
			continue
		}
		if site != "" {
			p.Pings = map[string]float64{site: p.LatencyMS}
		}
		party.Players = append(party.Players, p.Player)
	}
	return party
}

// lacksLatency reports whether a match was given a player whose latency is unknown.
func lacksLatency(m *store.Match) bool {
	for _, seat := range m.Seats {
		if seat.Ticket == "" && seat.LatencyMS == 0 {
			return true
		}
	}
	return false
}
