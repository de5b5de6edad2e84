package rows

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/live"
)

// A LoneDriver is a database that no other process writes. It has a table notes: see [Note].
type LoneDriver interface {
	Driver
	// WriteNoted is Write for rows that have no players, ratings, history or erasures. It leaves the seats
	// as they are, and stores the note under its number unless that is nil.
	WriteNoted(ctx context.Context, w *Writes, number int64, note []byte) (uint64, error)
	// File puts rows in their tables, in place of any that have the same keys.
	File(context.Context, *Note) error
}

// lone is what a store adds when it has its database to itself. It reads what is in play from
// memory, checks players and ratings against that, and files their rows after their commits.
type lone struct {
	driver  LoneDriver
	live    *live.State
	backlog *backlog
	lull    *time.Timer // each note sets it anew

	committing sync.Mutex
	// underWay is closed once memory has caught up with the latest write.
	underWay atomic.Pointer[chan struct{}]
}

// OpenAlone is [New] for a database that no other process writes. It files the notes that a crash or a backup left.
func OpenAlone(ctx context.Context, d LoneDriver) (*Store, error) {
	s := New(d)
	s.lone = &lone{driver: d, live: live.New(), backlog: newBacklog()}
	s.lone.lull = time.AfterFunc(lullAfter, s.fileInLull)
	s.lone.lull.Stop()
	s.lone.write(func() {})
	return s, s.fileLeftNotes(store.Own(ctx))
}

// write changes the database and then memory.
func (l *lone) write(both func()) {
	done := make(chan struct{})
	defer close(done)
	l.underWay.Store(&done)
	both()
}

// catchUp follows a read that has found something in the database. It returns
// once memory is no older, so that the reader's next read does not go back in time.
func (s *Store) catchUp(ctx context.Context) error {
	if s.lone == nil {
		return nil
	}
	select {
	case <-*s.lone.underWay.Load():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// commitAlone returns the cursor of the batch's last event.
func (s *Store) commitAlone(ctx context.Context, b *store.Batch, w *Writes) (uint64, error) {
	ctx = store.Own(ctx)
	seats, onlyAdds, err := s.newSeats(ctx, b.Changes)
	if err != nil {
		return 0, err
	}
	if !onlyAdds || len(w.Erasures) > 0 {
		return s.writeInPlace(ctx, w, b.Changes)
	}
	s.makeRoom(b)
	note := &Note{Players: w.Players, Ratings: w.Ratings, History: w.History, Seats: seats}
	w.Players, w.Ratings, w.History = nil, nil, nil
	return s.writeNoted(ctx, b, w, note)
}

func (s *Store) writeNoted(ctx context.Context, b *store.Batch, w *Writes, note *Note) (last uint64, err error) {
	var body []byte
	if note.rows() > 0 {
		body, err = note.encode()
		if err != nil {
			return 0, err
		}
	}
	l := s.lone
	l.committing.Lock()
	defer l.committing.Unlock()
	if err := s.checkPlayers(ctx, note.Players); err != nil {
		return 0, err
	}
	ratings, err := s.ratingsAfter(ctx, note.Ratings)
	if err != nil {
		return 0, err
	}
	note.number = l.backlog.latest() + 1
	l.write(func() {
		last, err = l.driver.WriteNoted(ctx, w, note.number, body)
		if err == nil {
			l.live.Apply(live.Commit{Number: note.number, Changes: b.Changes, Players: b.Players, Ratings: ratings})
			l.backlog.add(note)
		}
	})
	if body != nil {
		l.lull.Reset(lullAfter)
	}
	return last, err
}

// checkPlayers refuses rows that were not made from the present records.
func (s *Store) checkPlayers(ctx context.Context, rows []Player) error {
	stored, err := s.Players(ctx, each(rows, func(p *Player) string { return p.ID })...)
	for i, p := range stored {
		var version int64
		if p != nil {
			version = p.Version
		}
		if version != rows[i].Replaces {
			return store.ErrConflict
		}
	}
	return err
}

// ratingsAfter checks rows likewise, and returns all the ratings that their players have with them.
func (s *Store) ratingsAfter(ctx context.Context, rows []Rating) (map[string]*store.Ratings, error) {
	stored, err := s.Ratings(ctx, each(rows, func(r *Rating) string { return r.Player })...)
	if err != nil {
		return nil, err
	}
	after := make(map[string]*store.Ratings, len(rows))
	for i, row := range rows {
		revision := 0
		if was := stored[i].In(row.Pool); was != nil {
			revision = was.Revision
		}
		if revision != row.Replaces {
			return nil, store.ErrConflict
		}
		if after[row.Player] == nil {
			after[row.Player] = stored[i]
		}
		after[row.Player] = after[row.Player].With(row.record())
	}
	return after, nil
}

func each[R any](rows []R, id func(*R) string) []string {
	ids := make([]string, len(rows))
	for i := range rows {
		ids[i] = id(&rows[i])
	}
	return ids
}

// Write leaves no row to be filed.
func (s *Store) Write(ctx context.Context, w *Writes) (uint64, error) {
	if s.lone == nil {
		return s.Driver.Write(ctx, w)
	}
	return s.writeInPlace(store.Own(ctx), w, nil)
}

// writeInPlace is for a write that deletes rows which a note could bring back, so it files all notes first.
func (s *Store) writeInPlace(ctx context.Context, w *Writes, changes []store.Change) (last uint64, err error) {
	if err := s.File(ctx); err != nil { // most of them, while other commits go on
		return 0, err
	}
	l := s.lone
	l.committing.Lock()
	defer l.committing.Unlock()
	if err := s.File(ctx); err != nil {
		return 0, err
	}
	changed := slices.Concat(
		each(w.Players, func(p *Player) string { return p.ID }),
		each(w.Ratings, func(r *Rating) string { return r.Player }),
		each(w.Erasures, func(e *Erasure) string { return e.Player }),
	)
	l.write(func() {
		last, err = l.driver.Write(ctx, w)
		if err == nil {
			l.live.Forget(changed)
			l.live.Apply(live.Commit{Changes: changes})
		}
	})
	return last, err
}
