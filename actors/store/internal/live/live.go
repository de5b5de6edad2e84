// Package live holds in memory the records that are in play, for a store that one process has to itself.
// Live tickets and matches, and the players who are on those tickets, are in go-memdb. A cache beside it has
// whatever else was lately committed or needed. Both have the very records that were committed, so a region and
// the store share one copy of each.
//
// It knows no SQL. Its owner says how to load what it lacks, and when the database has caught up with a commit.
package live

import (
	"sync"

	"github.com/hashicorp/go-memdb"
	"github.com/muster/muster/actors/internal/store"
)

const (
	tickets table[store.Ticket] = "tickets"
	matches table[store.Match]  = "matches"
	claims  table[store.Player] = "claims"
)

// A State is safe for concurrent use. A read sees all of a commit or none of it, and never waits for the database.
type State struct {
	// mu is held while a write is shown in both go-memdb and the caches.
	mu sync.RWMutex
	db *memdb.MemDB
	// A record that comes and goes with every ticket costs too much in go-memdb, which copies a path at each write.
	running cache[store.Match]
	players cache[store.Player]
	ratings cache[store.Ratings]
	// drops counts the writes that dropped players or ratings. A load that spans one may be out of date.
	drops int64
}

// New returns an empty state.
func New() *State {
	schema := &memdb.DBSchema{Tables: map[string]*memdb.TableSchema{}}
	for _, t := range []*memdb.TableSchema{tickets.schema(), matches.schema(), claims.schema()} {
		schema.Tables[t.Name] = t
	}
	return &State{
		// A snapshot takes writes too, and does not pay for the watches that nobody here wants.
		db:      must(memdb.NewMemDB(schema)).Snapshot(),
		running: cache[store.Match]{},
		players: cache[store.Player]{},
		ratings: cache[store.Ratings]{},
	}
}

// A Load reads one record an id from the database, nil where there is none.
type Load[R any] func(ids []string) ([]*R, error)

// Tickets returns one an id, and loads those that it does not hold.
func (s *State) Tickets(ids []string, load Load[store.Ticket]) ([]*store.Ticket, error) {
	return find(s, tickets.get, ids, load)
}

// Matches is as [State.Tickets].
func (s *State) Matches(ids []string, load Load[store.Match]) ([]*store.Match, error) {
	return find(s, s.match, ids, load)
}

// Players is as [State.Tickets]. With keep, it holds what it loads until the next release.
func (s *State) Players(ids []string, keep bool, load Load[store.Player]) ([]*store.Player, error) {
	if keep {
		load = keeping(s, s.player, s.players, load)
	}
	return find(s, s.player, ids, load)
}

// Ratings is as [State.Players].
func (s *State) Ratings(ids []string, keep bool, load Load[store.Ratings]) ([]*store.Ratings, error) {
	if keep {
		load = keeping(s, s.ratingsOf, s.ratings, load)
	}
	return find(s, s.ratingsOf, ids, load)
}

// A getter needs the lock. A nil record that is held says that the store has none.
type getter[R any] func(txn *memdb.Txn, id string) (record *R, held bool)

func (s *State) match(txn *memdb.Txn, id string) (*store.Match, bool) {
	if m, held := s.running.get(id); held {
		return m, true
	}
	return matches.get(txn, id)
}

func (s *State) player(txn *memdb.Txn, id string) (*store.Player, bool) {
	if p, held := s.players.get(id); held {
		return p, true
	}
	return claims.get(txn, id)
}

func (s *State) ratingsOf(_ *memdb.Txn, id string) (*store.Ratings, bool) { return s.ratings.get(id) }

func find[R any](s *State, get getter[R], ids []string, load Load[R]) ([]*R, error) {
	records := make([]*R, len(ids))
	var missing []string
	var places []int
	s.mu.RLock()
	txn := s.db.Txn(false)
	for i, id := range ids {
		if record, held := get(txn, id); held {
			records[i] = record
		} else {
			missing = append(missing, id)
			places = append(places, i)
		}
	}
	s.mu.RUnlock()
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

// keeping returns a load that leaves its records in a cache, but for those that a commit has brought meanwhile.
func keeping[R any](s *State, get getter[R], in cache[R], load Load[R]) Load[R] {
	s.mu.RLock()
	drops := s.drops
	s.mu.RUnlock()
	return func(ids []string) ([]*R, error) {
		records, err := load(ids)
		if err != nil {
			return nil, err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.drops != drops {
			return records, nil
		}
		txn := s.db.Txn(false)
		for i, id := range ids {
			if _, held := get(txn, id); !held {
				in.put(id, records[i], 0)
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
	s.mu.Lock()
	defer s.mu.Unlock()
	defer txn.Commit()
	for _, change := range c.Changes {
		switch t := change.Ticket; {
		case t == nil:
			s.putMatch(txn, change.Match, c.Number)
		case t.State.Final():
			tickets.drop(txn, t.ID)
		default:
			tickets.put(txn, t.ID, t)
		}
	}
	for _, p := range c.Players {
		s.putPlayer(txn, p, c.Number)
	}
	for id, r := range c.Ratings {
		s.ratings.put(id, r, c.Number)
	}
}

func (s *State) putMatch(txn *memdb.Txn, m *store.Match, commit int64) {
	switch {
	case !m.EndedAt.IsZero():
		matches.drop(txn, m.ID)
		delete(s.running, m.ID)
	case m.Live():
		matches.put(txn, m.ID, m)
		delete(s.running, m.ID)
	default:
		matches.drop(txn, m.ID)
		s.running.put(m.ID, m, commit)
	}
}

func (s *State) putPlayer(txn *memdb.Txn, p *store.Player, commit int64) {
	var stored *store.Player
	if !p.Empty() {
		stored = new(*p)
		stored.Replaces = 0
	}
	if p.Ticket != "" {
		claims.put(txn, p.ID, stored)
		delete(s.players, p.ID)
	} else {
		claims.drop(txn, p.ID)
		s.players.put(p.ID, stored, commit)
	}
}

// Forget drops the records and ratings of players whom the database has changed by itself.
func (s *State) Forget(ids []string) {
	txn := s.db.Txn(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	defer txn.Commit()
	s.drops++
	for _, id := range ids {
		claims.drop(txn, id)
		delete(s.players, id)
		delete(s.ratings, id)
	}
}

// Release drops what is not live, once the database can give all of the commits up to some number.
func (s *State) Release(through int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drops++
	s.running.release(through)
	s.players.release(through)
	s.ratings.release(through)
}
