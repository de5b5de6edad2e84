package store

import "context"

// A Shared store is one that the nodes of a cluster can use at once.
type Shared interface {
	Store
	// Enrol lists a region, unless it is new and its queue has the limit already.
	Enrol(ctx context.Context, key Key, limit int) (listed bool, err error)
}
