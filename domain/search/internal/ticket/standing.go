package ticket

import (
	"maps"
	"time"
)

// A Standing is what is remembered of a player when their ticket is admitted.
type Standing struct {
	Protection  float64
	Uncertainty float64
	Games       int
	// Sheltered keeps them out of any match that reaches beyond their own MMR window.
	Sheltered bool
	// Bonus is MMR that they play above their rating, as a party's members do.
	Bonus float64
	// Since is when they joined the ticket, if that was after it was queued.
	Since time.Time
	// Recent has their last matches in this queue, newest first, where the rules have a rematch key.
	Recent []PastMatch
	Sides  SideHistory
	// Chosen has what their last matches in this queue chose, newest first, where the rules have avoid_last.
	Chosen []map[string]string
}

var noStanding Standing

// A PastMatch is the others in one of a player's matches.
type PastMatch struct {
	Allies    []string `json:"allies,omitempty"`
	Opponents []string `json:"opponents,omitempty"`
}

// maxSides is how many names of sides a player's record keeps count of.
const maxSides = 16

// A SideHistory is what is remembered of the sides that a player has had in a queue.
type SideHistory struct {
	Games map[string]int `json:"games,omitempty"`
	Last  string         `json:"last,omitempty"`
	Run   int            `json:"run,omitempty"` // games in a row on the last one
}

// With returns the history after one more game.
func (s SideHistory) With(side string) SideHistory {
	next := SideHistory{Games: map[string]int{}, Last: side, Run: 1}
	if _, known := s.Games[side]; known || len(s.Games) < maxSides {
		maps.Copy(next.Games, s.Games)
	}
	next.Games[side]++
	if side == s.Last {
		next.Run = s.Run + 1
	}
	return next
}

// Exposure is how much a player has had of a side. A third game running counts most.
func (s *SideHistory) Exposure(side string) int {
	exposure := 2 * s.Games[side]
	if side == s.Last {
		exposure += 1 + 8*(s.Run-1)
	}
	return exposure
}
