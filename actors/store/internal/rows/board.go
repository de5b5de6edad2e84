package rows

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster/muster/actors/internal/store"
)

// A pool's ratings lie on shelves, each in the order of places, and a page merges the shelves that it selects from.
// So a filter passes over those that it refuses without reading them, and a result still writes to one index.
// A shelf's number is a floor of games times shelvesAFloor, plus its flags. format3.sql has the same sum.
const (
	placedShelf   = 1 // it counts as placed whatever its games
	playedShelf   = 2 // a game has moved it
	shelvesAFloor = 4
)

// floors are the counts of games at which a rating moves up a shelf. They are those that people filter by.
var floors = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000}

// floorOf returns the highest floor that is not above a count of games.
func floorOf(games int) int {
	above, _ := slices.BinarySearch(floors, games+1)
	if games >= floors[len(floors)-1] { // where one more might overflow
		above = len(floors)
	}
	return floors[above-1]
}

func shelfOf(r *store.Rating) int {
	shelf := floorOf(r.Games) * shelvesAFloor
	if r.Placed {
		shelf += placedShelf
	}
	if !r.PlayedAt.IsZero() {
		shelf += playedShelf
	}
	return shelf
}

// mayHold reports whether a shelf could have a rating that a board selects.
func mayHold(b *store.Board, floor, flags int) bool {
	placed := flags&placedShelf != 0
	switch {
	case floor < floorOf(b.MinGames):
		return false
	case !b.ActiveSince.IsZero() && flags&playedShelf == 0:
		return false
	case b.Part == store.PlacedPart:
		return placed || floor >= floorOf(b.PlacementGames)
	case b.Part == store.ProvisionalPart:
		return !placed && floor < b.PlacementGames
	}
	return true
}

// A boardQuery is a board in SQL.
type boardQuery struct {
	shelves string // numbers between commas; empty if none can hold a rating of the board
	where   string // of all but the pool, which is $1, and the shelf
	args    []any
	// sifts means that the shelves may hold any number of ratings that it refuses.
	sifts bool
}

func boardQueryOf(b *store.Board) boardQuery {
	var shelves []string
	for _, floor := range floors {
		for flags := range shelvesAFloor {
			if mayHold(b, floor, flags) {
				shelves = append(shelves, strconv.Itoa(floor*shelvesAFloor+flags))
			}
		}
	}
	s := boardQuery{shelves: strings.Join(shelves, ", "), args: []any{store.PoolKey(b.Pool)}}
	if b.MinGames != floorOf(b.MinGames) {
		s.and("games >= " + s.arg(b.MinGames))
	}
	if !b.ActiveSince.IsZero() {
		s.and("played_at >= " + s.arg(Micros(b.ActiveSince)))
	}
	switch {
	case b.PlacementGames == floorOf(b.PlacementGames): // the shelves say it all
	case b.Part == store.PlacedPart:
		s.and(fmt.Sprintf("(shelf & %d > 0 OR games >= %s)", placedShelf, s.arg(b.PlacementGames)))
	case b.Part == store.ProvisionalPart:
		s.and("games < " + s.arg(b.PlacementGames))
	}
	s.sifts = s.where != ""
	past := " > "
	if b.Backward {
		past = " < "
	}
	switch {
	case b.Past == nil:
	case b.ByPlayer:
		s.and("player" + past + s.arg(b.Past.Player))
	case b.Tied:
		s.and("place = " + s.arg(-b.Past.Score))
		s.and("player" + past + s.arg(b.Past.Player))
	default:
		s.and("(place, player)" + past + "(" + s.arg(-b.Past.Score) + ", " + s.arg(b.Past.Player) + ")")
	}
	return s
}

func (s *boardQuery) and(condition string) { s.where += " AND " + condition }

// arg returns the name of a new argument.
func (s *boardQuery) arg(value any) string {
	s.args = append(s.args, value)
	return "$" + strconv.Itoa(len(s.args))
}

// shelved is the end of a query that reads the board from the shelves' index.
func (s *boardQuery) shelved() string {
	return "FROM ratings WHERE pool = $1 AND shelf IN (" + s.shelves + ")" + s.where
}

// inPool is true of the ratings of pool $1. The empty text keeps the planner to the order of players.
const inPool = "pool || '' = $1"

func (s *Store) Board(ctx context.Context, b store.Board) (page []store.Rating, err error) {
	chosen := boardQueryOf(&b)
	if chosen.shelves == "" {
		return nil, nil
	}
	if err := s.fileRatings(ctx); err != nil {
		return nil, err
	}
	few := false
	if b.ByPlayer {
		few, err = s.fewIn(ctx, b)
		if err != nil {
			return nil, err
		}
	}
	way := ""
	if b.Backward {
		way = " DESC"
	}
	order := " ORDER BY place" + way + ", player" + way
	if b.ByPlayer {
		order = " ORDER BY player" + way
	}
	limit := chosen.arg(b.Limit)
	// A planner that cannot see the limit keeps to the order of players even while it has no statistics.
	first := order + " LIMIT (SELECT CAST(" + limit + " AS bigint))"
	var query string
	switch {
	case !b.ByPlayer:
		query = s.MergeShelves(chosen.shelves, "pool = $1"+chosen.where, order, limit) + order
	case few:
		query = "player IN (SELECT player " + chosen.shelved() + ")" + first
	default:
		query = "shelf IN (" + chosen.shelves + ")" + chosen.where + first
	}
	read := brief{s}.Query
	if chosen.sifts || b.ByPlayer {
		read = s.Query
	}
	err = read(ctx, allRatings+" WHERE "+inPool+" AND "+query, chosen.args, func(scan Scan) error {
		r, err := scanRating(scan)
		page = append(page, r)
		return err
	})
	return page, err
}

// fewRatings is how many are quicker to sort by player than to come across among all ratings.
const fewRatings = 2000

// fewIn reports whether a board has no more than those, from its start.
func (s *Store) fewIn(ctx context.Context, b store.Board) (bool, error) {
	b.Past = nil
	chosen := boardQueryOf(&b)
	query := fmt.Sprintf("SELECT count(*) FROM (SELECT 1 %s LIMIT %d) AS first", chosen.shelved(), fewRatings)
	n, err := s.count(ctx, query, chosen.args)
	return n < fewRatings, err
}

func (s *Store) Count(ctx context.Context, b store.Board) (int, error) {
	chosen := boardQueryOf(&b)
	if chosen.shelves == "" {
		return 0, nil
	}
	if err := s.fileRatings(ctx); err != nil {
		return 0, err
	}
	return s.count(ctx, "SELECT count(*) "+chosen.shelved(), chosen.args)
}

func (s *Store) count(ctx context.Context, query string, args []any) (n int, err error) {
	err = s.Query(ctx, query, args, func(scan Scan) error { return scan(&n) })
	return n, err
}
