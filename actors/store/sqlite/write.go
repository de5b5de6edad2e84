package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

func (tx transaction) Write(_ context.Context, w *rows.Writes) (last uint64, err error) {
	b := &batch{transaction: tx}
	b.write(w)
	return uint64(b.last), b.err
}

func (b *batch) write(w *rows.Writes) {
	apply(b, w.Fences, b.fence)
	apply(b, w.Tickets, b.ticket)
	apply(b, w.Matches, b.match)
	apply(b, w.Bodies, b.body)
	apply(b, w.Players, b.player)
	apply(b, w.Ratings, b.rating)
	apply(b, w.History, b.move)
	apply(b, w.Pools, b.pool)
	apply(b, w.Erasures, b.erasure)
	apply(b, w.Lessons, b.lesson)
	apply(b, w.Rules, b.rules)
	apply(b, w.Tallies, b.tally)
	b.dropFolded(w.Folded)
	apply(b, w.Hours, b.hour)
	apply(b, w.Pages, b.page)
}

// A batch writes rows until the first error.
type batch struct {
	transaction
	// seatsAreNoted leaves the table of seats to a later filing.
	seatsAreNoted bool

	last int64 // the cursor of its last event
	err  error
}

func apply[R any](b *batch, all []R, write func(*R)) {
	for i := 0; i < len(all) && b.err == nil; i++ {
		write(&all[i])
	}
}

// run reports whether a statement changed a row, or else failed.
func (b *batch) run(statement string, args ...any) bool {
	var changed int64
	if b.err == nil {
		changed, b.err = b.exec(statement, args...)
	}
	return changed > 0 || b.err != nil
}

func (b *batch) fence(f *rows.Fence) {
	epoch, err := b.number("SELECT epoch FROM owners WHERE queue = ? AND region = ?", f.Queue, f.Region)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		b.err = err
	} else if epoch != f.Epoch {
		b.err = f.Stale()
	}
}

func (b *batch) ticket(t *rows.Head) {
	var done bool
	if t.Replaces == store.Absent {
		done = b.run(`INSERT OR IGNORE INTO tickets
			(id, queue, queues, region, state, ended_at, holder, changed_at, revision, body_name, edition, head)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			t.ID, t.Queue, t.Queues, t.Region, t.State, t.EndedAt, t.Holder,
			t.ChangedAt, t.Revision, t.BodyName, t.Edition, t.Head)
	} else {
		done = b.run(`UPDATE tickets SET queue = ?, queues = ?, state = ?, ended_at = ?, holder = ?,
			changed_at = ?, revision = ?, body_name = ?, edition = ?, head = ?
			WHERE id = ? AND revision = ?`,
			t.Queue, t.Queues, t.State, t.EndedAt, t.Holder,
			t.ChangedAt, t.Revision, t.BodyName, t.Edition, t.Head, t.ID, t.Replaces)
	}
	if !done {
		b.err = &store.StaleError{Ticket: t.ID}
	}
	if t.Players != "" {
		b.run("INSERT OR REPLACE INTO unmatched (player, ticket, ended_at) SELECT value, ?, ? FROM json_each(?)",
			t.ID, t.EndedAt, t.Players)
	}
}

func (b *batch) match(m *rows.Head) {
	reseats := m.Players != "" && !b.seatsAreNoted
	var done bool
	if m.Replaces == store.Absent {
		done = b.run(`INSERT OR IGNORE INTO matches (id, queue, region, state, ended_at, live, matched_at, ready_at,
			changed_at, revision, body_name, edition, players, head)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			m.ID, m.Queue, m.Region, m.State, m.EndedAt, m.Live, m.MatchedAt, m.ReadyAt,
			m.ChangedAt, m.Revision, m.BodyName, m.Edition, m.Players, m.Head)
	} else {
		if reseats {
			b.run(`DELETE FROM seats WHERE match_id = ?1 AND player IN (
				SELECT value FROM matches, json_each(players) WHERE matches.id = ?1
				EXCEPT SELECT value FROM json_each(?2))`, m.ID, m.Players)
		}
		done = b.run(`UPDATE matches SET state = ?, ended_at = ?, live = ?, matched_at = ?, ready_at = ?,
			changed_at = ?, revision = ?, body_name = ?, edition = ?,
			players = coalesce(nullif(?, ''), players), head = ?
			WHERE id = ? AND revision = ?`,
			m.State, m.EndedAt, m.Live, m.MatchedAt, m.ReadyAt,
			m.ChangedAt, m.Revision, m.BodyName, m.Edition, m.Players, m.Head, m.ID, m.Replaces)
	}
	if !done {
		b.err = &store.StaleError{Match: m.ID}
	}
	if reseats {
		b.run("INSERT OR IGNORE INTO seats (player, match_id) SELECT value, ? FROM json_each(?)", m.ID, m.Players)
	}
	if m.EndedAt > 0 {
		b.run("INSERT OR IGNORE INTO endings (at, id) VALUES (?, ?)", m.EndedAt, m.ID)
	}
}

func (b *batch) body(r *rows.Body) {
	b.run("INSERT OR REPLACE INTO bodies (name, edition, body) VALUES (?, ?, ?)", r.Name, r.Edition, r.Body)
}

func (b *batch) player(p *rows.Player) {
	var done bool
	switch {
	case p.Head == nil && p.Replaces == 0:
		done = !b.run("UPDATE players SET version = version WHERE id = ?", p.ID)
	case p.Head == nil:
		done = b.run("DELETE FROM players WHERE id = ? AND version = ?", p.ID, p.Replaces)
	case p.Replaces == 0:
		done = b.run("INSERT OR IGNORE INTO players (id, version, idle_at, head) VALUES (?, ?, ?, ?)",
			p.ID, p.Version, p.IdleAt, p.Head)
	default:
		done = b.run("UPDATE players SET version = ?, idle_at = ?, head = ? WHERE id = ? AND version = ?",
			p.Version, p.IdleAt, p.Head, p.ID, p.Replaces)
	}
	b.conflictUnless(done)
}

func (b *batch) conflictUnless(done bool) {
	if !done && b.err == nil {
		b.err = store.ErrConflict
	}
}

// These are all of a rating but its key.
const (
	ratingColumns = "(name, mmr, uncertainty, games, place, revision, shelf, played_at, origin, was_set, tier, traces"
	ratingValues  = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
)

// ratingArguments follow those columns, and end with the key.
func ratingArguments(r *rows.Rating) []any {
	return []any{
		r.Name, r.MMR, r.Uncertainty, r.Games, r.Place, r.Revision, r.Shelf, r.PlayedAt, r.Origin, r.WasSet,
		r.Tier, r.Traces, r.Player, r.Pool,
	}
}

func (b *batch) rating(r *rows.Rating) {
	const (
		insert = "INSERT OR IGNORE INTO ratings " + ratingColumns + ", player, pool) VALUES " + ratingValues + ", ?, ?)"
		update = "UPDATE ratings SET " + ratingColumns + ") = " + ratingValues + ")" +
			" WHERE player = ? AND pool = ? AND revision = ?"
	)
	if r.Replaces == 0 {
		b.conflictUnless(b.run(insert, ratingArguments(r)...))
	} else {
		b.conflictUnless(b.run(update, append(ratingArguments(r), r.Replaces)...))
	}
}

func (b *batch) pool(p *rows.Pool) {
	b.run("INSERT INTO pools (id, head) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET head = excluded.head", p.ID, p.Head)
}

func (b *batch) move(m *rows.Move) {
	b.run(`INSERT OR REPLACE INTO history (player, pool, slot, revision, at, match_id, mmr_before, mmr_after)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		m.Player, m.Pool, m.Slot, m.Revision, m.At, m.Match, m.Before, m.After)
}

func (b *batch) erasure(e *rows.Erasure) {
	b.run("DELETE FROM ratings WHERE player = ?1 AND ?2 IN ('', pool)", e.Player, e.Pool)
	b.run("DELETE FROM history WHERE player = ?1 AND ?2 IN ('', pool)", e.Player, e.Pool)
	if e.Pool == "" {
		b.run("UPDATE seats SET erased = 1 WHERE player = ?", e.Player)
		b.run("INSERT OR REPLACE INTO erasures (digest, pass) VALUES (?, '')", e.Digest)
		b.run(noteNamed, rows.Micros(time.Now()))
	}
}

func (b *batch) lesson(l *rows.Lesson) {
	b.run("INSERT OR REPLACE INTO lessons (queue, region, body) VALUES (?, ?, ?)", l.Queue, l.Region, l.Body)
}

func (b *batch) rules(r *rows.Rules) {
	const update = "UPDATE rules SET version = ?1, text = ?2, given = ?3 WHERE version = ?1 - 1"
	b.conflictUnless(b.run(update, r.Version, r.Text, r.Given))
	b.run("INSERT INTO rules_versions (version, at, text) VALUES (?, ?, ?)", r.Version, r.At, r.Text)
	b.run("DELETE FROM rules_versions WHERE version <= ?", r.Expired)
}

func (b *batch) page(p *rows.Page) {
	const insert = "INSERT INTO journal (last, events, at, body) " +
		"VALUES ((SELECT " + latestCursor + " FROM store) + ?1, ?1, ?2, ?3) RETURNING last"
	b.last, b.err = b.number(insert, p.Events, p.At, p.Body)
}
