package decode

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/muster/muster/domain"
)

type gameLine struct {
	Teams [][]string `json:"teams"`
	ID    string     `json:"id,omitempty"`
	resultBody
	At      string     `json:"at,omitempty"`
	Sides   []string   `json:"sides,omitempty"`
	Parties [][]string `json:"parties,omitempty"`
}

// A Game is one line of a history.
type Game struct {
	ID     string
	Teams  [][]string // player ids
	Result domain.Result
	// At is when it was played, as that is written. Only a whole history shows how to read a date such as 3/4/2025.
	At string
	// Sides has a name for each team, or is empty on neutral ground. So is a name.
	Sides []string
	// Parties has the ids of those who queued together.
	Parties [][]string
}

// Game reads and checks a line of a history.
func (d *Decoder) Game(text []byte) (Game, error) {
	line, err := Body[gameLine](d, text)
	g := Game{ID: line.ID, Teams: line.Teams, At: line.At, Sides: line.Sides, Parties: line.Parties}
	if err != nil {
		return g, err
	}
	g.Result, err = d.result(line.resultBody)
	if err != nil {
		return g, err
	}
	return g, g.Check()
}

// Check returns an error unless a game could have been played, and its result fits it.
func (g Game) Check() error {
	if g.ID != "" {
		if err := domain.CheckID("id", g.ID); err != nil {
			return err
		}
	}
	if len(g.Teams) < 1 || len(g.Teams) > domain.MaxSeats {
		return invalid("there are %d; a game has from 1 to %d", len(g.Teams), domain.MaxSeats).In("teams")
	}
	teamOf := map[string]int{}
	for t, team := range g.Teams {
		field := fmt.Sprintf("teams[%d]", t)
		if len(team) == 0 {
			return invalid("has no players").In(field)
		}
		for _, id := range team {
			if err := domain.CheckID(field, id); err != nil {
				return err
			}
			if _, seen := teamOf[id]; seen {
				return invalid("%q is in this game twice", id).In(field)
			}
			teamOf[id] = t
			if len(teamOf) > domain.MaxSeats {
				return invalid("have more than the limit of %d players", domain.MaxSeats).In("teams")
			}
		}
	}
	if err := cmp.Or(g.checkSides(), g.checkParties(teamOf)); err != nil {
		return err
	}
	return g.Result.Check(g.Teams)
}

func (g Game) checkSides() *domain.Error {
	if len(g.Sides) > 0 && len(g.Sides) != len(g.Teams) {
		return invalid("give one side for each of the game's %d teams, not %d", len(g.Teams), len(g.Sides)).In("sides")
	}
	for t, side := range g.Sides {
		if len(side) > domain.MaxNameBytes || strings.ContainsFunc(side, unicode.IsControl) {
			return invalid("%.40q is not a name of up to %d bytes, such as home", side, domain.MaxNameBytes).
				In(fmt.Sprintf("sides[%d]", t))
		}
	}
	return nil
}

func (g Game) checkParties(teamOf map[string]int) *domain.Error {
	inParty := map[string]bool{}
	for p, party := range g.Parties {
		for _, id := range party {
			var err *domain.Error
			switch team, played := teamOf[id]; {
			case !played:
				err = invalid("%.200q did not play in this game", id)
			case inParty[id]:
				err = invalid("%q is in a party already", id)
			case team != teamOf[party[0]]:
				err = invalid("%q and %q are in different teams", party[0], id)
			}
			if err != nil {
				return err.In(fmt.Sprintf("parties[%d]", p))
			}
			inParty[id] = true
		}
	}
	return nil
}
