package domain

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxAlternatives is the most splits that one lobby may ask for.
const MaxAlternatives = 100

// A Lobby is players who have gathered already, and want teams.
type Lobby struct {
	Parties []LobbyParty `json:"parties"`
	// Alternatives is how many splits are wanted, the best among them. 0 stands for 1.
	Alternatives int `json:"alternatives,omitempty"`
}

// A LobbyParty is one player, or several who stay together.
type LobbyParty struct {
	// ID is the Party of its players' seats. Without one, a party of several is named by its number, from 1.
	ID      string   `json:"id,omitempty"`
	Players []Player `json:"players"`
	// Tags stand for those that its players lack.
	Tags map[string]Tag `json:"tags,omitempty"`
}

// A Split is one way to make a lobby's teams.
type Split struct {
	Teams   []Team  `json:"teams"`
	TeamGap float64 `json:"team_gap"` // the highest team's mean MMR less the lowest's
	Cost    Cost    `json:"cost"`
}

// NormaliseLobby checks a lobby against a queue's rules, and returns each of its parties as a request in their
// spelling. That of a party of several has an id. It leaves the caller's slices and maps as they are.
func (q *Queue) NormaliseLobby(l Lobby) ([]TicketRequest, error) {
	if l.Alternatives < 0 || l.Alternatives > MaxAlternatives {
		return nil, ErrInvalid.Errorf("%d is not from 1 to %d", l.Alternatives, MaxAlternatives).In("alternatives")
	}
	players := 0
	for _, party := range l.Parties {
		players += len(party.Players)
	}
	if err := q.checkHeadCount(players); err != nil {
		return nil, err.In("parties")
	}
	var parties []TicketRequest
	seen := attendance{}
	for i, given := range l.Parties {
		party, err := q.normaliseLobbyParty(given, seen)
		if party.ID == "" && len(party.Players) > 1 {
			party.ID = fmt.Sprint(i + 1)
		}
		named := func(other TicketRequest) bool { return other.ID == party.ID }
		if err == nil && party.ID != "" && slices.ContainsFunc(parties, named) {
			err = ErrInvalid.Errorf("%q names two parties", party.ID).In("id")
		}
		if err != nil {
			return nil, err.In(fmt.Sprintf("parties[%d]", i))
		}
		parties = append(parties, party)
	}
	return parties, nil
}

func (q *Queue) checkHeadCount(players int) *Error {
	fewest, most := q.FewestPlayers(), q.MatchSeats()
	if players >= fewest && players <= most {
		return nil
	}
	return ErrInvalid.Errorf("there are %d players; a match of this queue has %s", players, countFrom(fewest, most))
}

func countFrom(fewest, most int) string {
	if fewest == most {
		return fmt.Sprint(most)
	}
	return fmt.Sprintf("from %d to %d", fewest, most)
}

func (q *Queue) normaliseLobbyParty(given LobbyParty, seen attendance) (TicketRequest, *Error) {
	t := TicketRequest{ID: given.ID, Region: GlobalRegion, Players: slices.Clone(given.Players), Tags: given.Tags}
	if len(t.Players) > q.MaxParty {
		return t, ErrInvalid.Errorf("there are %d, and this queue's max_party is %d",
			len(t.Players), q.MaxParty).In("players")
	}
	for i := range t.Players {
		if err := q.fillOmitted(&t.Players[i], ""); err != nil {
			return t, inPlayer(i, err)
		}
	}
	err := q.anywhere().admit(&t, true)
	if wrong, ok := errors.AsType[*Error](err); ok {
		return t, wrong
	}
	return t, seen.note(t.Players)
}

// anywhere returns the rules for players who have found each other already: with no regions, sites or baseline search.
func (q *Queue) anywhere() *Queue {
	open := *q
	open.Regions, open.Sites, open.Bands.Ranges = nil, nil, nil
	open.Search = SearchCredit
	return &open
}

// fillOmitted fills in what a player who does not queue may leave out. With no pick they play any role, and a
// latency of 0 is unknown. Pings become the latency to a site, or the best if none is named.
func (q *Queue) fillOmitted(p *Player, site string) *Error {
	if strings.TrimSpace(p.PrimaryRole) == "" && len(p.Roles) == 0 {
		p.PrimaryRole = RoleFill
	}
	if p.LatencyMS == NoLatency {
		p.LatencyMS = 0
	}
	if len(q.Sites) > 0 && len(p.Pings) > 0 {
		pings, best, err := q.normalisePings(p.Pings)
		if err != nil {
			return err.In("pings")
		}
		p.LatencyMS = best
		if site != "" {
			p.LatencyMS = pings[site]
		}
	}
	p.Pings = nil
	return nil
}

// An attendance has the ids of a lobby's players.
type attendance map[string]bool

// note adds some players, and refuses one who is there already.
func (a attendance) note(players []Player) *Error {
	for i := range players {
		id := players[i].ID
		if a[id] {
			return inPlayer(i, ErrInvalid.Errorf("%q is given twice", id).In("id"))
		}
		a[id] = true
	}
	return nil
}
