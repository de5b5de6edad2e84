package rows

import (
	"cmp"
	"sync"

	"github.com/muster/muster/actors/internal/store"
)

// recentPlayers is how many records each of a [recent]'s two generations takes.
const recentPlayers = 1 << 15

// recent has the players that were last committed to a database which nobody else writes, since each is read again
// for their match and for its result. It takes none that a compaction could delete. A nil one has nobody.
type recent struct {
	committing sync.Mutex // so that records come here in the order of their commits

	mu         sync.Mutex
	young, old map[string]*store.Player
}

// around makes a commit. Its players are absent meanwhile, and stay so if it fails.
func (r *recent) around(players []*store.Player, commit func() error) error {
	if r == nil || len(players) == 0 {
		return commit()
	}
	r.committing.Lock()
	defer r.committing.Unlock()
	r.mu.Lock()
	for _, p := range players {
		delete(r.young, p.ID)
		delete(r.old, p.ID)
	}
	r.mu.Unlock()
	if err := commit(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range players {
		if r.young == nil || len(r.young) >= recentPlayers {
			r.young, r.old = map[string]*store.Player{}, r.young
		}
		if !p.Empty() && p.IdleAt().IsZero() {
			stored := *p
			stored.Replaces, r.young[p.ID] = 0, &stored
		}
	}
	return nil
}

// find returns one record an id, nil where it has none, and the ids of those.
func (r *recent) find(ids []string) (records []*store.Player, missing []string) {
	if records = make([]*store.Player, len(ids)); r == nil {
		return records, ids
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, id := range ids {
		if records[i] = cmp.Or(r.young[id], r.old[id]); records[i] == nil {
			missing = append(missing, id)
		}
	}
	return records, missing
}

func (r *recent) empty() {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.young, r.old = nil, nil
	}
}
