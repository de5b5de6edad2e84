package store

import (
	"context"
	"time"
)

// A Shared store is one that several processes can use at once.
type Shared interface {
	Store
	// Enrol lists a region, unless it is new and its queue has the limit already.
	Enrol(ctx context.Context, key Key, limit int) (listed bool, err error)

	// Process names this opening of the store among all others.
	Process() string
	// Attend says that this process is at work, for the next [AbsentAfter]. Depart takes that back.
	Attend(context.Context) error
	Depart(context.Context) error
	// Attending lists the processes that are at work on this very store,
	// and never those of one that it was copied from.
	Attending(context.Context) ([]string, error)
	// Abandoned lists the keys whose last owner is another process, which is no longer at work.
	Abandoned(context.Context) ([]Key, error)
}

// AbsentAfter is how long a process may go without [Shared.Attend].
const AbsentAfter = 3 * time.Second
