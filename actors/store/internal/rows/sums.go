package rows

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
)

// A commit writes its sums as one new row of tallies, so it reads nothing and waits for no other node. A compaction
// folds those into the table of hours, and deletes them in the same transaction. A read adds up both tables.

// A Tally is the sums of one commit, as [sums.PackParts] writes them.
type Tally struct {
	ID   int64
	Body []byte
}

// An Hour is all the folded sums of a [sums.Key]. It replaces the revision before its own, and the first is 1.
type Hour struct {
	Start         int64
	Queue, Region string
	RulesVersion  int
	Revision      int64
	Body          []byte
}

func (e *encoder) tally(parts []sums.Part) {
	if len(parts) > 0 {
		e.Tallies = []Tally{{newTallyID(), sums.PackParts(parts)}}
	}
}

// newTallyID follows the clock, so that the table grows at its end. Its random bits
// keep nodes apart, and if two should meet even so, that is a conflict like any other.
func newTallyID() int64 { return time.Now().UnixMicro()<<10 | rand.Int64N(1<<10) }

var errBadSums = errors.New("it is not a list of sums")

// Sums reads both tables in one statement, so no fold can come between them.
func (s *Store) Sums(ctx context.Context, f sums.Filter, each func(sums.Part)) error {
	const query = `SELECT start, queue, region, rules_version, body FROM hours
		WHERE start >= $1 AND start < $2 AND (queue = $3 OR $3 = '') AND (region = $4 OR $4 = '')
		UNION ALL SELECT 0, '', '', 0, body FROM tallies`
	return s.stream(ctx, query, []any{Micros(f.Since), Micros(f.Until), f.Queue, f.Region}, func(scan Scan) error {
		var h Hour
		if err := scan(&h.Start, &h.Queue, &h.Region, &h.RulesVersion, &h.Body); err != nil {
			return err
		}
		for _, p := range s.partsOf(&h) {
			if f.Selects(p.Key) {
				each(p)
			}
		}
		return nil
	})
}

// stream is [Store.Query] for a read that is never long between two rows. It
// passes as the engine's own, for which SQLite does not hold all the rows in memory first.
func (s *Store) stream(ctx context.Context, query string, args []any, each func(Scan) error) error {
	err := s.long.run(ctx, func() error {
		return s.callers.run(ctx, func() error { return s.Driver.Query(store.Own(ctx), query, args, each) })
	})
	if err != nil {
		return err
	}
	return s.catchUp(ctx)
}

// partsOf takes an hour with no start for a tally. A row that cannot be read has no parts.
func (s *Store) partsOf(h *Hour) []sums.Part {
	if h.Start == 0 {
		parts, _ := sums.ReadParts(h.Body) // the next fold tells of it
		return parts
	}
	if sums.Packed(h.Body).Valid() {
		return []sums.Part{{Key: h.key(), Sums: h.Body}}
	}
	if _, told := s.told.LoadOrStore(h.key(), true); !told {
		(*s.onDamage.Load())(fmt.Errorf("row %q of hours cannot be read, and is left out of reports", h.name()))
	}
	return nil
}

func (h *Hour) key() sums.Key {
	hour := sums.HourOf(time.UnixMicro(h.Start))
	return sums.Key{Hour: hour, Queue: h.Queue, Region: h.Region, RulesVersion: h.RulesVersion}
}

func (h *Hour) name() string {
	return fmt.Sprintf("%s %s/%s %d", h.key().Hour.Format(time.RFC3339), h.Queue, h.Region, h.RulesVersion)
}

// foldRows is the most tallies that one transaction folds.
const foldRows = 2000

// foldTallies stops early if another node is at the same work.
func (s *Store) foldTallies(ctx context.Context) error {
	for {
		folded, err := s.foldSome(ctx)
		if errors.Is(err, store.ErrConflict) {
			return nil
		}
		if err != nil || folded < foldRows {
			return err
		}
	}
}

// A fold is the writes that move some tallies into their hours, and the rows that it could not read.
type fold struct {
	Writes
	damaged []damage
}

func (s *Store) foldSome(ctx context.Context) (int, error) {
	ctx, cancel := store.Within(ctx)
	defer cancel()
	fields := func(t *Tally) []any { return []any{&t.ID, &t.Body} }
	tallies, err := Collect(ctx, s, fields, "SELECT id, body FROM tallies ORDER BY id LIMIT $1", foldRows)
	if err != nil || len(tallies) == 0 {
		return 0, err
	}
	var f fold
	for key, more := range f.take(tallies) {
		if err := f.addTo(ctx, s, key, more); err != nil {
			return 0, err
		}
	}
	for _, d := range f.damaged {
		if err := d.keep(ctx, s); err != nil {
			return 0, err
		}
		(*s.onDamage.Load())(d.told())
	}
	_, err = s.Driver.Write(ctx, &f.Writes)
	return len(tallies), err
}

// take returns what some tallies add to each hour.
func (f *fold) take(tallies []Tally) map[sums.Key]sums.Packed {
	byKey := map[sums.Key]sums.Packed{}
	for _, t := range tallies {
		f.Folded = append(f.Folded, t.ID)
		parts, valid := sums.ReadParts(t.Body)
		if !valid {
			row := stored{id: strconv.FormatInt(t.ID, 10), body: t.Body}
			f.damaged = append(f.damaged, damage{"tallies", row, errBadSums})
		}
		for _, p := range parts {
			byKey[p.Key] = append(byKey[p.Key], p.Sums...)
		}
	}
	return byKey
}

func (f *fold) addTo(ctx context.Context, q Querier, key sums.Key, more sums.Packed) error {
	const query = "SELECT revision, body FROM hours WHERE start = $1 AND queue = $2 AND region = $3 AND rules_version = $4"
	h := Hour{Start: Micros(key.Hour), Queue: key.Queue, Region: key.Region, RulesVersion: key.RulesVersion}
	err := q.Query(ctx, query, []any{h.Start, h.Queue, h.Region, h.RulesVersion}, func(scan Scan) error {
		return scan(&h.Revision, &h.Body)
	})
	if !sums.Packed(h.Body).Valid() {
		f.damaged = append(f.damaged, damage{"hours", stored{id: h.name(), body: h.Body}, errBadSums})
		h.Body = nil
	}
	h.Revision++
	h.Body = more.Plus(h.Body)
	f.Hours = append(f.Hours, h)
	return err
}
