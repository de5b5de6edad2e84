package actors

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
)

// watchDisk keeps the gauges of the room that the store takes and has left.
func (e *Engine) watchDisk(ctx context.Context) {
	kept, ok := store.Unwrap(e.options.Store).(store.OnDisk)
	if !ok {
		return
	}
	measure := func(ctx context.Context) {
		ctx, cancel := store.Within(ctx)
		defer cancel()
		disk, err := kept.Disk(ctx)
		if err != nil {
			return // the gauges keep their last values, and a failing store has its own
		}
		e.meter.Gauge("muster_store_used_bytes").Set(float64(disk.Used))
		if disk.Free != store.Unknown {
			e.meter.Gauge("muster_store_free_bytes").Set(float64(disk.Free))
		}
	}
	measure(ctx)
	e.every(sweepEvery, store.Patience, measure)
}
