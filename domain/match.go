package domain

import (
	"encoding/json"
	"math"
	"time"
)

// A Match is one or two full teams from one queue and region.
type Match struct {
	ID        string     `json:"id"`
	Queue     string     `json:"queue"`
	Region    string     `json:"region"`
	State     MatchState `json:"state"`
	Reason    Reason     `json:"reason,omitempty"`
	MatchedAt time.Time  `json:"matched_at"`
	AcceptBy  time.Time  `json:"accept_by,omitzero"`
	EndedAt   time.Time  `json:"ended_at,omitzero"`
	Teams     []Team     `json:"teams"`
	Cost      Cost       `json:"cost"`

	Connection json.RawMessage `json:"connection,omitempty"`
	Result     *Result         `json:"result,omitempty"`
}

// TeamGap is the difference between the teams' mean MMR.
func (m *Match) TeamGap() float64 { return math.Abs(m.Teams[0].MMR - m.Teams[len(m.Teams)-1].MMR) }

// EvenParties reports whether the teams have parties of the same sizes.
func (m *Match) EvenParties() bool {
	return m.Teams[0].partySizes() == m.Teams[len(m.Teams)-1].partySizes()
}

// partySizes counts players by the size of their party.
func (t Team) partySizes() (players [MaxTeamSize + 1]int) {
	for i := range t.Players {
		size := 0
		for j := range t.Players {
			if t.Players[i].Ticket == t.Players[j].Ticket {
				size++
			}
		}
		players[min(size, MaxTeamSize)]++
	}
	return players
}

// A Team is one side of a match, with its players in the order of the queue's roles.
type Team struct {
	MMR       float64 `json:"mmr"` // the players' mean
	WinChance float64 `json:"win_chance"`
	Players   []Seat  `json:"players"`
}

// A Seat is a player's place in a match.
type Seat struct {
	ID        string  `json:"id"`
	Name      string  `json:"name,omitempty"`
	Ticket    string  `json:"ticket"`
	Role      string  `json:"role,omitempty"`
	Fit       Fit     `json:"fit"`
	MMR       float64 `json:"mmr"`
	LatencyMS float64 `json:"latency_ms"`
	WaitS     float64 `json:"wait_s"`
	// Estimate is what the ticket was told when it was queued.
	Estimate   *Estimate       `json:"estimate,omitempty"`
	Data       json.RawMessage `json:"data,omitempty"`
	TicketData json.RawMessage `json:"ticket_data,omitempty"`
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
