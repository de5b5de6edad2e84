package cluster

import (
	"context"
	"maps"
	"slices"
	"time"
)

// vouchTimeout is short enough that a silent store costs no member its lease.
const vouchTimeout = time.Second

// dropStrangers takes out of a listing the newcomers that are not at work on this node's
// store. The nodes of a copy of it have the same prefix in etcd, and must never be members.
func (t *term) dropStrangers(ctx context.Context, listed listing) {
	isNew := func(id string) bool {
		_, known := t.roll.members[id]
		return !known && !t.roll.gone[id] && id != t.registry.id
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(listed.members)), isNew) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, vouchTimeout)
	defer cancel()
	attending, _ := t.shared.Attending(ctx) // after a failure, newcomers wait for the next check
	maps.DeleteFunc(listed.members, func(id string, e entry) bool {
		return isNew(id) && !slices.Contains(attending, e.Process)
	})
}
