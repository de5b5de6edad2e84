package rows

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"
)

// A backlog is the notes that are not yet filed whole.
type backlog struct {
	// ratings are filed apart from the rest, so that a leaderboard waits for them alone.
	ratings, rest track
	// background has the filing that a long backlog started.
	background singleflight.Group

	mu    sync.Mutex
	notes []*Note // by rising number
	last  int64   // the number of the latest commit
	rows  int
}

// A track is the filing of some kinds of row. One goroutine at a time has its turn.
type track struct {
	turn    lane
	through int64 // the last commit that is filed
}

func newBacklog() *backlog {
	return &backlog{ratings: track{turn: make(lane, 1)}, rest: track{turn: make(lane, 1)}}
}

func (b *backlog) add(n *Note) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.last = n.number
	if n.rows() > 0 {
		b.notes = append(b.notes, n)
		b.rows += n.rows()
	}
}

func (b *backlog) latest() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.last
}

func (b *backlog) size() (rows int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.rows
}

// after returns the notes that follow a commit, and the number of the latest commit.
func (b *backlog) after(number int64) (notes []*Note, latest int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clip(b.notes[b.upTo(number):]), b.last
}

// upTo counts the notes up to a commit. It needs the lock.
func (b *backlog) upTo(number int64) int {
	n, _ := slices.BinarySearchFunc(b.notes, number+1, func(n *Note, number int64) int { return int(n.number - number) })
	return n
}

// drop forgets the notes up to a commit.
func (b *backlog) drop(through int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	filed := b.upTo(through)
	for _, n := range b.notes[:filed] {
		b.rows -= n.rows()
	}
	b.notes = slices.Clone(b.notes[filed:])
}

// unfiled returns the notes whose rows a query may miss. Call it before the query, since filing may go on meanwhile.
func (s *Store) unfiled() []*Note {
	if s.lone == nil {
		return nil
	}
	notes, _ := s.lone.backlog.after(0)
	return notes
}

// seatsOf returns a query for the matches in which a player has a seat that meets a condition, or one that
// is not yet filed. Those are never erased. It adds its arguments to those of the query that it goes into.
func (s *Store) seatsOf(player, condition string, args []any) (string, []any) {
	args = append(args, player)
	query := fmt.Sprintf("SELECT match_id FROM seats WHERE player = $%d%s", len(args), condition)
	var unfiled []string
	for _, n := range s.unfiled() {
		for _, seat := range n.Seats {
			if seat.Player == player {
				unfiled = append(unfiled, seat.Match)
			}
		}
	}
	if unfiled == nil {
		return query, args
	}
	list, _ := json.Marshal(unfiled) // only text
	args = append(args, string(list))
	return fmt.Sprintf("%s UNION ALL SELECT value FROM json_each($%d)", query, len(args)), args
}

// unfiledMoves lists a player's rows of history in those notes.
func (s *Store) unfiledMoves(player string) (moves []Move) {
	for _, n := range s.unfiled() {
		for i := range n.History {
			if n.History[i].Player == player {
				moves = append(moves, n.History[i])
			}
		}
	}
	return moves
}
