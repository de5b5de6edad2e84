package domain

import (
	"encoding/json"
	"time"
)

// A Match is teams from one queue and region.
type Match struct {
	ID        string     `json:"id"`
	Queue     string     `json:"queue"`
	Region    string     `json:"region"`
	Site      string     `json:"site,omitempty"`
	State     MatchState `json:"state"`
	Reason    Reason     `json:"reason,omitempty"`
	MatchedAt time.Time  `json:"matched_at"`
	AcceptBy  time.Time  `json:"accept_by,omitzero"`
	EndedAt   time.Time  `json:"ended_at,omitzero"`
	Teams     []Team     `json:"teams"`
	// OpenSeats is how many players it lacks of a full match, those of teams that are left out too.
	OpenSeats int `json:"open_seats,omitempty"`
	// Chosen has a value that all players share, for the tag of each overlap constraint.
	Chosen       map[string]string `json:"chosen,omitempty"`
	Cost         Cost              `json:"cost"`
	RulesVersion int               `json:"rules_version,omitempty"`
	// Given is set if it was asked for with its teams, and not found among tickets. Rated is then as it was asked.
	Given bool  `json:"given,omitempty"`
	Rated *bool `json:"rated,omitempty"`

	Connection json.RawMessage `json:"connection,omitempty"`
	// Backfill is set while it offers its open seats.
	Backfill *Offer `json:"backfill,omitempty"`
	// AtFault has the players who were blamed for its abort, and penalised.
	AtFault []string `json:"at_fault,omitempty"`
	// Dropouts has those who failed its ready check, whether or not it went on without them.
	Dropouts []Dropout `json:"dropouts,omitempty"`
	Result   *Result   `json:"result,omitempty"`
	// Changes are how its result moved its players' ratings.
	Changes []RatingChange `json:"changes,omitempty"`
}

// A Dropout is a player who failed a ready check.
type Dropout struct {
	Player string `json:"player"`
	// Reason is declined, no_answer, or requested for a cancel that cost nothing.
	Reason Reason    `json:"reason"`
	At     time.Time `json:"at"`
}

// An Offer lets waiting tickets join a running match.
type Offer struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Seats is how many more players it takes. At 0 it takes one for each open seat.
	Seats int `json:"seats,omitempty"`
}

// Clone returns a copy that shares nothing with m.
func (m Match) Clone() Match { return deepCopy(m) }

// Seats yields each seat with its team's index.
func (m *Match) Seats(yield func(int, *Seat) bool) {
	for t := range m.Teams {
		for i := range m.Teams[t].Players {
			if !yield(t, &m.Teams[t].Players[i]) {
				return
			}
		}
	}
}

// TeamGap is the highest team's mean MMR less the lowest's.
func (m *Match) TeamGap() float64 {
	lowest, highest := m.Teams[0].MMR, m.Teams[0].MMR
	for i := range m.Teams {
		lowest, highest = min(lowest, m.Teams[i].MMR), max(highest, m.Teams[i].MMR)
	}
	return highest - lowest
}

// EvenParties reports whether teams of one size have parties of the same sizes.
func (m *Match) EvenParties() bool {
	for i := range m.Teams {
		team := &m.Teams[i]
		// The nearest earlier team of its size has been compared with all before it.
		for j := i - 1; j >= 0; j-- {
			earlier := &m.Teams[j]
			if len(earlier.Players) != len(team.Players) {
				continue
			}
			if earlier.partySizes() != team.partySizes() {
				return false
			}
			break
		}
	}
	return true
}

// partySizes counts players by the size of their party.
func (t *Team) partySizes() (players [MaxPartySize + 1]int) {
	for i := range t.Players {
		size := 0
		for j := range t.Players {
			if t.Players[i].Group() == t.Players[j].Group() {
				size++
			}
		}
		players[min(size, MaxPartySize)]++
	}
	return players
}

// A Team is one side of a match, with its players in the order of its roles.
type Team struct {
	Name      string  `json:"name,omitempty"` // in a queue with sides
	MMR       float64 `json:"mmr"`            // the players' mean
	WinChance float64 `json:"win_chance"`     // of coming first
	Players   []Seat  `json:"players"`
	OpenSeats int     `json:"open_seats,omitempty"`
	// OpenRoles has the role of each open seat, in a team with roles.
	OpenRoles []string `json:"open_roles,omitempty"`
	// Left has those who left while the match ran.
	Left []Seat `json:"left,omitempty"`
}

// A Seat is a player's place in a match.
type Seat struct {
	ID        string  `json:"id"`
	Name      string  `json:"name,omitempty"`
	Ticket    string  `json:"ticket"`          // empty for one who never queued
	Party     string  `json:"party,omitempty"` // names their party in its place, if they have one
	Role      string  `json:"role,omitempty"`
	Fit       Fit     `json:"fit"`
	MMR       float64 `json:"mmr"`
	LatencyMS float64 `json:"latency_ms"`
	WaitS     float64 `json:"wait_s"`
	// JoinedAt is when the player joined a match that was running.
	JoinedAt time.Time      `json:"joined_at,omitzero"`
	Tags     map[string]Tag `json:"tags,omitempty"`
	// Estimate is what the ticket was told when it was queued.
	Estimate   *Estimate       `json:"estimate,omitempty"`
	Data       json.RawMessage `json:"data,omitempty"`
	TicketData json.RawMessage `json:"ticket_data,omitempty"`
}

// Group is the same for the seats of one ticket or party, and for no others. It is the ticket's id if there is one.
func (s *Seat) Group() string {
	switch {
	case s.Ticket != "":
		return s.Ticket
	case s.Party != "":
		return "party\n" + s.Party // no id has a line break
	}
	return "player\n" + s.ID
}

// A Fit says whether a seat is one that its player picked.
type Fit string

// The fits, best first. In a queue without roles every seat is primary.
const (
	FitPrimary   Fit = "primary"
	FitSecondary Fit = "secondary"
	FitAutofill  Fit = "autofill"
)

// A MatchState is a step in a match's life.
type MatchState string

// A match's states. The last two are final.
const (
	MatchAccepting MatchState = "accepting"
	MatchPlacing   MatchState = "placing"
	MatchReady     MatchState = "ready"
	MatchFinished  MatchState = "finished"
	MatchAborted   MatchState = "aborted"
)
