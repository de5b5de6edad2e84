package simulator

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A match is what the model knows of one.
type match struct {
	id       string
	key      store.Key
	state    domain.MatchState
	revision int
	teams    []team
	seats    []seat
	left     []string
	atFault  []string

	offering    bool
	offersEnded int
	// granted has the tickets that a server was found for.
	granted []string

	// What its server has asked for.
	reportedGone []string
	abortAsked   bool
	corrections  []string
	timedOut     bool

	verdicts []string // of each result that it has had
	moves    []move   // by the latest
	// erasures has how often each player had been erased when they were seated.
	erasures map[string]int
}

// A team is the seats that one has, taken or not.
type team struct {
	seats int
	roles string
}

type seat struct {
	player, ticket, role string
	team                 int
}

var matchSteps = map[domain.MatchState][]domain.MatchState{
	"":                    {domain.MatchAccepting, domain.MatchPlacing, domain.MatchReady},
	domain.MatchAccepting: {domain.MatchAccepting, domain.MatchPlacing, domain.MatchReady, domain.MatchAborted},
	domain.MatchPlacing:   {domain.MatchPlacing, domain.MatchReady, domain.MatchAborted},
	domain.MatchReady:     {domain.MatchReady, domain.MatchFinished, domain.MatchAborted},
	domain.MatchFinished:  {domain.MatchFinished},
}

func (m *model) followMatch(r *store.Match, updated bool) {
	g := m.matches[r.ID]
	if g == nil {
		g = &match{id: r.ID, key: store.KeyOf(r.Queue, r.Region), erasures: map[string]int{}}
		m.matches[g.id] = g
		m.open = append(m.open, g)
	}
	noGap.require(r.Revision == g.revision+1, "%s goes from revision %d to %d", g.id, g.revision, r.Revision)
	noGap.require(slices.Contains(matchSteps[g.state], r.State), "%s goes from %q to %s", g.id, g.state, r.State)
	noGap.require(!updated || r.State == g.state, "%s became %s with no event of that type", g.id, r.State)
	m.reseat(g, r)
	if g.offering && r.Backfill == nil {
		g.offersEnded++
	}
	oneSeat.require(r.Backfill == nil || r.State == domain.MatchReady, "%s is %s, and offers seats", g.id, r.State)
	switch r.State {
	case domain.MatchFinished:
		m.followResult(g, r)
	case domain.MatchAborted:
		kept.require(g.state != domain.MatchReady || g.abortAsked, "%s was aborted, for no cause", g.id)
		g.atFault = slices.Clone(r.AtFault)
		m.penalise(r.AtFault, g.key.Queue, r.EndedAt)
	}
	if r.State != g.state {
		m.seen[strings.TrimSpace("match "+string(r.State)+" "+string(r.Reason))]++
	}
	g.state = r.State
	g.revision = r.Revision
	g.offering = r.Backfill != nil
	if !r.EndedAt.IsZero() {
		m.open = slices.DeleteFunc(m.open, func(other *match) bool { return other == g })
	}
}

// reseat takes in a match's teams. Once it has started, seats change only as players leave and join.
func (m *model) reseat(g *match, r *store.Match) {
	teams, seats, left := seatingOf(r)
	started := g.state == domain.MatchReady || g.state == domain.MatchFinished
	if started {
		teamsKept := len(teams) >= len(g.teams) && slices.Equal(teams[:len(g.teams)], g.teams)
		oneSeat.require(teamsKept, "the teams of %s had %v, and now have %v", g.id, g.teams, teams)
		for _, s := range g.seats {
			departed := slices.Contains(left, s.player) && slices.Contains(g.reportedGone, s.player)
			kept.require(slices.Contains(seats, s) || departed, "%s lost their seat in %s", s.player, g.id)
		}
		for _, id := range g.left {
			kept.require(slices.Contains(left, id), "%s has forgotten that %s left", g.id, id)
		}
	}
	everyone := slices.Clone(left)
	for i, s := range r.Seats {
		oneSeat.require(!slices.Contains(everyone, s.ID), "%s has had two seats in %s", s.ID, g.id)
		everyone = append(everyone, s.ID)
		if !slices.ContainsFunc(g.seats, func(old seat) bool { return old.player == s.ID && old.ticket == s.Ticket }) {
			m.seat(g, r, i, s)
		}
	}
	g.teams = teams
	g.seats = seats
	g.left = left
}

func seatingOf(r *store.Match) (teams []team, seats []seat, left []string) {
	for i, t := range r.Teams {
		roles := slices.Clone(t.OpenRoles)
		for _, s := range t.Players {
			seats = append(seats, seat{s.ID, s.Ticket, s.Role, i})
			if s.Role != "" {
				roles = append(roles, s.Role)
			}
		}
		for _, s := range t.Left {
			left = append(left, s.ID)
		}
		slices.Sort(roles)
		teams = append(teams, team{len(t.Players) + t.OpenSeats, strings.Join(roles, " ")})
	}
	return teams, seats, left
}

// seat checks one that is newly taken.
func (m *model) seat(g *match, r *store.Match, team int, s *domain.Seat) {
	t := m.tickets[s.Ticket]
	oneMatch.require(t != nil && m.holder[s.ID] == t && t.isIn(g.key),
		"%s sits in %s on %s, which is not their live ticket there", s.ID, g.id, s.Ticket)
	oneMatch.require(t.match == "" || t.match == g.id, "%s is in %s and in %s", t.id, t.match, g.id)
	g.erasures[s.ID] = m.erasures[s.ID]
	switch g.state {
	case "":
		m.checkWait(t, s, r.MatchedAt)
	case domain.MatchAccepting:
		m.seen["lobby refilled"]++
	default:
		m.seen["joiner seated"]++
		oneSeat.require(g.offering && r.State == domain.MatchReady, "%s joins %s, which offers no seat", s.ID, g.id)
		lawful.require(t.mayJoin, "%s joins %s against its wish", t.id, g.id)
		m.checkWait(t, s, s.JoinedAt)
	}
	for i, other := range r.Seats {
		lawful.require(other.Ticket != s.Ticket || i == team, "%s is split in %s", t.id, g.id)
		if g.key.Queue != squad {
			continue
		}
		lawful.require(slices.Equal(other.Tags["version"].Values, s.Tags["version"].Values), "%s has two versions", g.id)
		hero := s.Tags["hero"].Values
		distinct := hero == nil || other == s || i != team || !slices.Equal(other.Tags["hero"].Values, hero)
		lawful.require(distinct, "a team of %s has %v twice", g.id, hero)
	}
	lawful.require(r.Site == "" || s.LatencyMS > 0, "%s has no ping to %s, the site of %s", s.ID, r.Site, g.id)
}

// checkWait holds a seat's wait to its player's own arrival.
func (m *model) checkWait(t *ticket, s *domain.Seat, seated time.Time) {
	const rounding = time.Millisecond
	arrival := t.arrivals[s.ID]
	began := seated.Add(-time.Duration(s.WaitS * float64(time.Second)))
	keepsWait.require(s.WaitS >= 0, "%s waited %vs", s.ID, s.WaitS)
	if m.steady || arrival.from.Equal(arrival.to) {
		keepsWait.require(began.After(arrival.from.Add(-rounding)) && began.Before(arrival.to.Add(rounding)),
			"%s on %s waited %vs, and not from %v to %v", s.ID, t.id, s.WaitS, seated.Sub(arrival.to), seated.Sub(arrival.from))
	}
}

// grant notes that a server has room for those of a placement.
func (m *model) grant(p *domain.Placement) {
	g := m.matches[p.Match.ID]
	kept.require(g != nil, "a server is asked for %s, which is not stored", p.Match.ID)
	for _, s := range p.Match.Seats {
		g.granted = append(g.granted, s.Ticket)
	}
}

// checkSeated is for a ticket that has just been matched.
func (m *model) checkSeated(t *ticket, g *match) {
	kept.require(g != nil && g.state == domain.MatchReady, "%s is matched, and its match is not ready", t.id)
	lawful.require(!m.placed || slices.Contains(g.granted, t.id), "%s is matched, and no server has room for it", t.id)
	for _, id := range t.players {
		seated := slices.ContainsFunc(g.seats, func(s seat) bool { return s.player == id && s.ticket == t.id })
		kept.require(seated, "%s is matched, and has no seat in %s", id, g.id)
	}
}

// checkSeating holds tickets and matches to each other, between two commits.
func (m *model) checkSeating() {
	for _, g := range m.open {
		want := cmp.Or(formingAs[g.state], domain.TicketMatched)
		for _, s := range g.seats {
			if t := m.tickets[s.ticket]; t.match != g.id || t.state != want {
				oneMatch.require(false, "%s is %s and has %s, which is %s in %q", g.id, g.state, t.id, t.state, t.match)
			}
		}
	}
	for _, t := range m.live {
		if t.state == domain.TicketSearching || t.joining {
			continue
		}
		g := m.matches[t.match]
		ownSeat := func(s seat) bool { return s.ticket == t.id }
		if g == nil || formingAs[g.state] != t.state || !slices.ContainsFunc(g.seats, ownSeat) {
			kept.require(false, "%s is %s, and no match is waiting for it", t.id, t.state)
		}
	}
}

var formingAs = map[domain.MatchState]domain.TicketState{
	domain.MatchAccepting: domain.TicketAccepting,
	domain.MatchPlacing:   domain.TicketPlacing,
}

func (m *model) checkMatchRow(id string) {
	r := row(m.store.Matches, id)
	g := m.matches[id]
	kept.require(r != nil, "%s is gone", id)
	noGap.require(g != nil, "%s has had no event", id)
	noGap.require(r.Revision == g.revision && r.State == g.state,
		"%s is %s at revision %d, and by its events %s at %d", id, r.State, r.Revision, g.state, g.revision)
	_, seats, _ := seatingOf(r)
	noGap.require(slices.Equal(seats, g.seats), "the seats of %s have changed with no event", id)
}
