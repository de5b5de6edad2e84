package sqlite

import (
	"context"

	"github.com/muster/muster/actors/store/internal/rows"
)

func (db *database) WriteNoted(_ context.Context, w *rows.Writes, number int64, note []byte) (uint64, error) {
	b := &batch{transaction: transaction{db}, seatsAreNoted: true}
	err := db.transact(func() error {
		b.write(w)
		if note != nil {
			b.run("INSERT INTO notes (number, body) VALUES (?, ?)", number, note)
		}
		return b.err
	})
	return uint64(b.last), err
}

func (db *database) File(ctx context.Context, n *rows.Note) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return db.transact(func() error {
		b := &batch{transaction: transaction{db}}
		apply(b, n.Players, b.filePlayer)
		apply(b, n.Ratings, b.fileRating)
		apply(b, n.History, b.move)
		apply(b, n.Seats, b.fileSeat)
		return b.err
	})
}

func (b *batch) filePlayer(p *rows.Player) {
	if p.Head == nil {
		b.run("DELETE FROM players WHERE id = ?", p.ID)
		return
	}
	b.run(`INSERT INTO players (id, version, idle_at, head) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET version = excluded.version, idle_at = excluded.idle_at, head = excluded.head`,
		p.ID, p.Version, p.IdleAt, p.Head)
}

func (b *batch) fileRating(r *rows.Rating) {
	// Most are there already, and an update changes those in place.
	const update = "UPDATE ratings SET " + ratingColumns + ") = " + ratingValues + ") WHERE player = ? AND pool = ?"
	const insert = "INSERT INTO ratings " + ratingColumns + ", player, pool) VALUES " + ratingValues + ", ?, ?)"
	arguments := ratingArguments(r)
	if !b.run(update, arguments...) {
		b.run(insert, arguments...)
	}
}

func (b *batch) fileSeat(s *rows.Seat) {
	b.run("INSERT OR IGNORE INTO seats (player, match_id) VALUES (?, ?)", s.Player, s.Match)
}
