package rows

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/store"
)

// A Note has the rows of a commit that go by player. Players' ids come in no order, so each of those
// rows would cost the commit a page of its own. A lone store writes them as one row of the table notes
// instead, in the same transaction, and files many notes together later. That row has this as a gob, which is
// half the size of JSON. So the names of the rows' fields are part of the store's format.
type Note struct {
	Players []Player
	Ratings []Rating
	History []Move
	Seats   []Seat

	number int64 // of its commit
}

// A Seat is a row of seats.
type Seat struct{ Player, Match string }

func (n *Note) encode() ([]byte, error) {
	var body bytes.Buffer
	err := gob.NewEncoder(&body).Encode(n)
	return body.Bytes(), err
}

func decodeNote(body []byte) (*Note, error) {
	n := new(Note)
	return n, gob.NewDecoder(bytes.NewReader(body)).Decode(n)
}

func (n *Note) rows() int { return len(n.Players) + len(n.Ratings) + len(n.History) + len(n.Seats) }

// latestRows returns one kind of row from some notes, in the order of their keys, and the last alone for each key.
func latestRows[R any](notes []*Note, of func(*Note) []R, compare func(a, b *R) int) []R {
	type numbered struct {
		row    *R
		number int
	}
	count := 0
	for _, n := range notes {
		count += len(of(n))
	}
	all := make([]numbered, 0, count)
	for _, n := range notes {
		rows := of(n)
		for i := range rows {
			all = append(all, numbered{&rows[i], len(all)})
		}
	}
	slices.SortFunc(all, func(a, b numbered) int { return cmp.Or(compare(a.row, b.row), b.number-a.number) })
	all = slices.CompactFunc(all, func(a, b numbered) bool { return compare(a.row, b.row) == 0 })
	latest := make([]R, len(all))
	for i := range all {
		latest[i] = *all[i].row
	}
	return latest
}

func latestPlayers(notes []*Note) []Player {
	return latestRows(notes, func(n *Note) []Player { return n.Players }, func(a, b *Player) int {
		return strings.Compare(a.ID, b.ID)
	})
}

// latestRatings are in the order of the leaderboards, where a change touches two places and not one.
func latestRatings(notes []*Note) []Rating {
	ratings := latestRows(notes, func(n *Note) []Rating { return n.Ratings }, func(a, b *Rating) int {
		return cmp.Or(strings.Compare(a.Player, b.Player), strings.Compare(a.Pool, b.Pool))
	})
	slices.SortFunc(ratings, func(a, b Rating) int {
		return cmp.Or(strings.Compare(a.Pool, b.Pool), a.Shelf-b.Shelf, cmp.Compare(a.Place, b.Place))
	})
	return ratings
}

func latestMoves(notes []*Note) []Move {
	return latestRows(notes, func(n *Note) []Move { return n.History }, func(a, b *Move) int {
		return cmp.Or(strings.Compare(a.Player, b.Player), strings.Compare(a.Pool, b.Pool), a.Slot-b.Slot)
	})
}

func latestSeats(notes []*Note) []Seat {
	return latestRows(notes, func(n *Note) []Seat { return n.Seats }, func(a, b *Seat) int {
		return cmp.Or(strings.Compare(a.Player, b.Player), strings.Compare(a.Match, b.Match))
	})
}

// newSeats lists the seats that some changes add, if that is known to be all that they do to seats.
func (s *Store) newSeats(ctx context.Context, changes []store.Change) (seats []Seat, onlyAdds bool, err error) {
	latest := map[string]*store.Match{} // in these changes
	for _, c := range changes {
		m := c.Match
		if m == nil {
			continue
		}
		was := latest[m.ID]
		latest[m.ID] = m
		if !c.New && m.Edition != m.Revision {
			continue
		}
		if !c.New && was == nil {
			stored, err := s.Matches(ctx, m.ID)
			if err != nil || stored[0] == nil || stored[0].Revision != m.Revision-1 {
				return nil, false, err
			}
			was = stored[0]
		}
		before := playersOf(was)
		for _, participant := range m.Everyone() {
			if !before[participant.ID] {
				seats = append(seats, Seat{participant.ID, m.ID})
			}
			delete(before, participant.ID)
		}
		if len(before) > 0 {
			return nil, false, nil
		}
	}
	return seats, true, nil
}

// playersOf returns all who have had a seat in a match, which may be nil.
func playersOf(m *store.Match) map[string]bool {
	if m == nil {
		return nil
	}
	players := map[string]bool{}
	for _, participant := range m.Everyone() {
		players[participant.ID] = true
	}
	return players
}
