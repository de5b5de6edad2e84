// Package live holds in go-memdb the records that are in play, for a store that one process has to itself:
// live tickets and matches, the players who are on those tickets, and whatever else was lately committed or
// needed. It has the very records that were committed, so a region and the store share one copy of each.
//
// It knows no SQL. Its owner says how to load what it lacks, and when the database has caught up with a commit.
package live

import (
	"slices"
	"sync/atomic"

	"github.com/hashicorp/go-memdb"
	"github.com/muster/muster/actors/internal/store"
)

var (
	tickets = table[store.Ticket]{"tickets", func(*store.Ticket) bool { return true }}
	matches = table[store.Match]{"matches", (*store.Match).Live}
	players = table[store.Player]{"players", func(p *store.Player) bool { return p.Ticket != "" }}
	ratings = table[store.Ratings]{"ratings", func(*store.Ratings) bool { return false }}
)

// A State is safe for concurrent use. Reads see one snapshot, and never wait.
type State struct {
	db *memdb.MemDB
	// drops counts the transactions that dropped players or ratings. A load that spans one may be out of date.
	drops atomic.Int64
}

// New returns an empty state.
func New() *State {
	schema := &memdb.DBSchema{Tables: map[string]*memdb.TableSchema{
		tickets.name: tickets.schema(), matches.name: matches.schema(),
		players.name: players.schema(), ratings.name: ratings.schema(),
	}}
	// A snapshot takes writes too, and does not pay for the watches that nobody here wants.
	return &State{db: must(memdb.NewMemDB(schema)).Snapshot()}
}

// A Load reads one record an id from the database, nil where there is none.
type Load[R any] func(ids []string) ([]*R, error)

// Tickets returns one an id, and loads those that it does not hold.
func (s *State) Tickets(ids []string, load Load[store.Ticket]) ([]*store.Ticket, error) {
	return find(s, tickets, ids, load)
}

// Matches is as [State.Tickets].
func (s *State) Matches(ids []string, load Load[store.Match]) ([]*store.Match, error) {
	return find(s, matches, ids, load)
}

// Players is as [State.Tickets]. With keep, it holds what it loads until the next release.
func (s *State) Players(ids []string, keep bool, load Load[store.Player]) ([]*store.Player, error) {
	if keep {
		load = keeping(s, players, load)
	}
	return find(s, players, ids, load)
}

// Ratings is as [State.Players].
func (s *State) Ratings(ids []string, keep bool, load Load[store.Ratings]) ([]*store.Ratings, error) {
	if keep {
		load = keeping(s, ratings, load)
	}
	return find(s, ratings, ids, load)
}

func find[R any](s *State, t table[R], ids []string, load Load[R]) ([]*R, error) {
	txn := s.db.Txn(false)
	records := make([]*R, len(ids))
	var missing []string
	var places []int
	for i, id := range ids {
		if held := t.get(txn, id); held != nil {
			records[i] = held.record
		} else {
			missing = append(missing, id)
			places = append(places, i)
		}
	}
	if len(missing) == 0 {
		return records, nil
	}
	loaded, err := load(missing)
	if err != nil {
		return nil, err
	}
	for i, place := range places {
		records[place] = loaded[i]
	}
	return records, nil
}

// keeping returns a load that leaves its records in a table, but for those that a commit has put there meanwhile.
func keeping[R any](s *State, t table[R], load Load[R]) Load[R] {
	drops := s.drops.Load()
	return func(ids []string) ([]*R, error) {
		records, err := load(ids)
		if err != nil {
			return nil, err
		}
		txn := s.db.Txn(true)
		defer txn.Commit()
		if s.drops.Load() != drops {
			return records, nil
		}
		before := s.db.Txn(false)
		for i, id := range ids {
			if t.get(before, id) == nil {
				t.put(txn, id, records[i], 0)
			}
		}
		return records, nil
	}
}

// A Commit is the records that one transaction has stored.
type Commit struct {
	// Number rises from 1.
	Number  int64
	Changes []store.Change
	Players []*store.Player
	// Ratings has all the ratings of each player who had one changed.
	Ratings map[string]*store.Ratings
}

// Apply shows all of a commit at once.
func (s *State) Apply(c Commit) {
	txn := s.db.Txn(true)
	defer txn.Commit()
	for _, change := range c.Changes {
		switch t, m := change.Ticket, change.Match; {
		case m != nil && m.EndedAt.IsZero():
			matches.put(txn, m.ID, m, c.Number)
		case m != nil:
			matches.drop(txn, m.ID)
		case t.State.Final():
			tickets.drop(txn, t.ID)
		default:
			tickets.put(txn, t.ID, t, c.Number)
		}
	}
	for _, p := range c.Players {
		var stored *store.Player
		if !p.Empty() {
			stored = new(*p)
			stored.Replaces = 0
		}
		players.put(txn, p.ID, stored, c.Number)
	}
	for id, r := range c.Ratings {
		ratings.put(txn, id, r, c.Number)
	}
}

// Forget drops the records and ratings of players whom the database has changed by itself.
func (s *State) Forget(ids []string) {
	txn := s.db.Txn(true)
	defer txn.Commit()
	s.drops.Add(1)
	for _, id := range ids {
		players.drop(txn, id)
		ratings.drop(txn, id)
	}
}

// Release drops what is not live, once the database can give all of the commits up to some number.
func (s *State) Release(through int64) {
	release(s, matches, through)
	release(s, players, through)
	release(s, ratings, through)
}

// releaseRows is how many rows are dropped while a commit waits.
const releaseRows = 256

func release[R any](s *State, t table[R], through int64) {
	for some := range slices.Chunk(t.spent(s.db.Txn(false), through), releaseRows) {
		txn := s.db.Txn(true)
		before := s.db.Txn(false) // a read inside the transaction would make it copy its nodes again
		s.drops.Add(1)
		for _, r := range some {
			if t.get(before, r.id) == r {
				t.drop(txn, r.id)
			}
		}
		txn.Commit()
	}
}
