package domain

// A MatchRequest asks for a match of teams that have been chosen already.
type MatchRequest struct {
	ID     string      `json:"id,omitempty"`    // generated if empty
	Queue  string      `json:"queue,omitempty"` // may be empty if there is only one
	Region string      `json:"region" decode:"optional"`
	Site   string      `json:"site,omitempty"` // in a queue with sites
	Teams  []GivenTeam `json:"teams"`
	// Rated is false for a match whose result is to move no rating.
	Rated *bool `json:"rated,omitempty"`

	// These are ignored. They let a [Split] be sent as it stands.
	TeamGap float64 `json:"team_gap,omitempty"`
	Cost    *Cost   `json:"cost,omitempty"`
}

// Clone returns a copy that shares nothing with m.
func (m MatchRequest) Clone() MatchRequest { return deepCopy(m) }

// A GivenTeam is one team of a [MatchRequest].
type GivenTeam struct {
	// Name is its side. Teams without one take the sides that are left, in order.
	Name    string        `json:"name,omitempty"`
	Players []GivenPlayer `json:"players"`

	// These are ignored, and worked out again.
	MMR       float64  `json:"mmr,omitempty"`
	WinChance float64  `json:"win_chance,omitempty"`
	OpenSeats int      `json:"open_seats,omitempty"`
	OpenRoles []string `json:"open_roles,omitempty"`
}

// A GivenPlayer is one player of a [GivenTeam]. They need only an id.
type GivenPlayer struct {
	Player
	// Role is their seat's. Those without one share the seats that are left, by their picks.
	Role string `json:"role,omitempty"`
	// Party is the same for teammates who came together.
	Party string `json:"party,omitempty"`
	// Fit follows from their picks unless it is given.
	Fit Fit `json:"fit,omitempty"`

	// These are ignored.
	Ticket string  `json:"ticket,omitempty"`
	WaitS  float64 `json:"wait_s,omitempty"`
}

// Given returns the teams of a split as a [MatchRequest] takes them.
func (s Split) Given() (teams []GivenTeam) {
	for _, team := range s.Teams {
		given := GivenTeam{Name: team.Name}
		for _, seat := range team.Players {
			p := Player{
				ID: seat.ID, Name: seat.Name, MMR: new(seat.MMR), LatencyMS: seat.LatencyMS,
				Tags: seat.Tags, Data: seat.Data,
			}
			given.Players = append(given.Players, GivenPlayer{Player: p, Role: seat.Role, Party: seat.Party, Fit: seat.Fit})
		}
		teams = append(teams, given)
	}
	return teams
}
