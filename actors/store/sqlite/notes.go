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
	b.run(`INSERT INTO players (id, version, idle_at, head) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (id) DO UPDATE SET version = ?2, idle_at = ?3, head = ?4`, p.ID, p.Version, p.IdleAt, p.Head)
}

func (b *batch) fileRating(r *rows.Rating) {
	const replace = "INSERT OR REPLACE INTO ratings " + ratingColumns + ", player, pool)" +
		" VALUES " + ratingValues + ", ?, ?)"
	b.run(replace, ratingArguments(r)...)
}

func (b *batch) fileSeat(s *rows.Seat) {
	b.run("INSERT OR IGNORE INTO seats (player, match_id) VALUES (?, ?)", s.Player, s.Match)
}
