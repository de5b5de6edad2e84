package rows

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

const (
	// fileAt is how many rows start a filing before the next sweep does. The more there are, the more share a page.
	fileAt = 1 << 17
	// mostUnfiled is how many rows make each commit wait for it, for up to longestPause.
	// That bounds memory, and the time that a start takes.
	mostUnfiled  = 3 * fileAt
	longestPause = time.Second
	// bulkRatings is how many ratings make a commit one in bulk, if it has no ticket or match.
	bulkRatings = 256
	// lullAfter is how long without a note makes a lull, which is used for filing.
	lullAfter = time.Second
	// fileRows is how many rows one transaction files while commits wait.
	fileRows = 1024
	// dropRows is how many rows the notes have that one transaction deletes. SQLite overwrites them all.
	dropRows = 8192
)

// File brings the tables of players, ratings, history and seats up to date with every commit so far.
// A query of those needs it first, unless it allows for the notes by itself.
func (s *Store) File(ctx context.Context) error {
	l := s.lone
	if l == nil {
		return nil
	}
	b := l.backlog
	return b.rest.turn.take(ctx, func() error {
		notes, latest := b.after(b.rest.through)
		if err := s.fileRatings(ctx); err != nil {
			return err
		}
		if err := l.fileRest(ctx, notes); err != nil {
			return err
		}
		if err := l.dropNotes(ctx, notes); err != nil {
			return err
		}
		b.rest.through = latest
		b.drop(latest)
		return nil
	})
}

// fileRatings is [Store.File] for the table of ratings alone.
func (s *Store) fileRatings(ctx context.Context) error {
	l := s.lone
	if l == nil {
		return nil
	}
	track := &l.backlog.ratings
	return track.turn.take(ctx, func() error {
		notes, latest := l.backlog.after(track.through)
		err := fileEach(ctx, l, latestRatings(notes), func(some []Rating) Note { return Note{Ratings: some} })
		if err != nil {
			return err
		}
		track.through = latest
		return nil
	})
}

func (l *lone) fileRest(ctx context.Context, notes []*Note) error {
	return errors.Join(
		fileEach(ctx, l, latestPlayers(notes), func(some []Player) Note { return Note{Players: some} }),
		fileEach(ctx, l, latestMoves(notes), func(some []Move) Note { return Note{History: some} }),
		fileEach(ctx, l, latestSeats(notes), func(some []Seat) Note { return Note{Seats: some} }),
	)
}

// fileEach files rows in short transactions.
func fileEach[R any](ctx context.Context, l *lone, rows []R, note func([]R) Note) error {
	for some := range slices.Chunk(rows, fileRows) {
		if err := l.file(ctx, new(note(some))); err != nil {
			return fmt.Errorf("filing the latest commits: %w", err)
		}
	}
	return nil
}

// file puts some rows in their tables, in one transaction.
func (l *lone) file(ctx context.Context, rows *Note) error {
	defer l.giveWay(time.Now())
	return l.driver.File(ctx, rows)
}

// dropNotes deletes filed notes in short transactions. The oldest go first, since a start files what is left again.
func (l *lone) dropNotes(ctx context.Context, notes []*Note) error {
	rows := 0
	for i, n := range notes {
		rows += n.rows()
		if rows < dropRows && i < len(notes)-1 {
			continue
		}
		began := time.Now()
		if _, err := l.driver.Exec(ctx, "DELETE FROM notes WHERE number <= $1", n.number); err != nil {
			return err
		}
		l.giveWay(began)
		rows = 0
	}
	return nil
}

// giveWay follows a transaction of a filing. If that has held up a commit, it leaves the database to commits for as
// long again. A request may wait for several commits in a row, and each would otherwise wait for a transaction.
func (l *lone) giveWay(began time.Time) {
	select {
	case <-*l.underWay.Load():
	default:
		time.Sleep(min(time.Since(began), longestPause))
	}
}

// file is [Store.File], and returns the number of a commit that it has reached.
func (s *Store) file(ctx context.Context) (through int64, err error) {
	if s.lone != nil {
		through = s.lone.backlog.latest()
	}
	return through, s.File(ctx)
}

// release frees the memory of what is filed and not live.
func (s *Store) release(through int64) {
	if s.lone != nil {
		s.lone.live.Release(through)
	}
}

// fileAndRelease leaves it to the next sweep to tell of a failure.
func (s *Store) fileAndRelease() {
	if through, err := s.file(store.Own(context.Background())); err == nil {
		s.release(through)
	}
}

// fileInLull files what a burst has left, such as an import, so that the next requests do not have to wait for it.
func (s *Store) fileInLull() {
	if s.lone.backlog.size() >= fileRows {
		s.fileAndRelease()
	}
}

// makeRoom starts a filing once the backlog is long, and slows commits that outrun it. One of ratings
// in bulk, such as an import's, is slowed from the start, so that the rest of the room is left to tickets and results.
func (s *Store) makeRoom(batch *store.Batch) {
	b := s.lone.backlog
	rows := b.size()
	if rows < fileAt {
		return
	}
	filed := b.background.DoChan("", func() (any, error) {
		s.fileAndRelease()
		return nil, nil
	})
	inBulk := len(batch.Changes) == 0 && len(batch.Ratings) >= bulkRatings
	if inBulk || rows >= mostUnfiled {
		select {
		case <-filed:
		case <-time.After(longestPause):
		}
	}
}

// fileLeftNotes is for an opening. To file a note again does no harm, as all later ones follow it.
func (s *Store) fileLeftNotes(ctx context.Context) error {
	type left struct {
		number int64
		body   []byte
	}
	fields := func(l *left) []any { return []any{&l.number, &l.body} }
	found, err := Collect(ctx, s, fields, "SELECT number, body FROM notes ORDER BY number")
	if err != nil {
		return err
	}
	for _, row := range found {
		note, cause := decodeNote(row.body)
		if cause != nil {
			note = new(Note)
			id := strconv.FormatInt(row.number, 10)
			if err := s.setNoteAside(ctx, damage{"notes", stored{id: id, head: row.body}, cause}); err != nil {
				return err
			}
		}
		note.number = row.number
		s.lone.backlog.add(note)
	}
	return s.File(ctx)
}

func (s *Store) setNoteAside(ctx context.Context, d damage) error {
	if err := d.keep(ctx, s); err != nil {
		return err
	}
	logDamage(d.told())
	_, err := s.Exec(ctx, "DELETE FROM notes WHERE number = $1", d.row.id)
	return err
}

// Close files what it can. The next opening does the rest.
func (s *Store) Close() error {
	if s.lone != nil {
		s.lone.lull.Stop()
		_ = s.File(store.Own(context.Background()))
	}
	return s.Driver.Close()
}
