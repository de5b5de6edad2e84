package rows

import (
	"context"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

func (s *Store) Delivery(ctx context.Context, receiver string) (found *store.Delivery, err error) {
	const query = `SELECT revision, holder, delivered, through, waiting_since, failures
		FROM deliveries WHERE receiver = $1`
	err = brief{s}.Query(ctx, query, []any{receiver}, func(scan Scan) error {
		var waitingSince int64
		found = &store.Delivery{Receiver: receiver}
		err := scan(&found.Revision, &found.Holder, &found.Cursor, &found.Through, &waitingSince, &found.Failures)
		if waitingSince != 0 {
			found.WaitingSince = time.UnixMicro(waitingSince).UTC()
		}
		return err
	})
	return found, err
}

func (s *Store) SaveDelivery(ctx context.Context, d store.Delivery) error {
	statement := `UPDATE deliveries
		SET revision = $2, holder = $3, delivered = $4, through = $5, waiting_since = $6, failures = $7
		WHERE receiver = $1 AND revision + 1 = $2`
	if d.Revision == 1 {
		statement = `INSERT INTO deliveries (receiver, revision, holder, delivered, through, waiting_since, failures)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`
	}
	changed, err := s.Exec(ctx, statement,
		d.Receiver, d.Revision, d.Holder, int64(d.Cursor), int64(d.Through), Micros(d.WaitingSince), d.Failures)
	if err == nil && changed == 0 {
		return store.ErrConflict
	}
	return err
}
