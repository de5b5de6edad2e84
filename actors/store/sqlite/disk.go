package sqlite

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
	"github.com/shirou/gopsutil/v4/disk"
)

// Disk counts the file's free pages as room, since they are used before it grows.
func (db *database) Disk(ctx context.Context) (store.Disk, error) {
	file, err := readLayout(ctx, db)
	if err != nil {
		return store.Disk{}, err
	}
	usage, err := disk.UsageWithContext(ctx, db.dir)
	if err != nil {
		return store.Disk{}, err
	}
	return store.Disk{
		Used: (file.pages - file.freePages) * file.pageSize,
		Free: int64(usage.Free) + file.freePages*file.pageSize,
	}, nil
}
