package store

import "context"

// An OnDisk store can tell what room it takes.
type OnDisk interface {
	Disk(context.Context) (Disk, error)
}

// Disk is in bytes.
type Disk struct {
	Used int64
	// Free is what the store can still grow by, or [Unknown].
	Free int64
}

// Unknown is the free room on another machine's disk.
const Unknown = -1
