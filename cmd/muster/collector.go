package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Go lets its heap grow to twice what is live. Past largeHeap a replay allows only thriftyPercent more.
	largeHeap, thriftyPercent = 512 << 20, 30
	heapCheckEvery            = 100 * time.Millisecond
)

// spareMemoryWhenLarge has the collector run sooner once the live heap is large, unless GOGC says otherwise.
// It returns when it has done so, or when its context ends.
func spareMemoryWhenLarge(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	ticker := time.NewTicker(heapCheckEvery)
	defer ticker.Stop()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		metrics.Read(live)
		if live[0].Value.Uint64() > largeHeap {
			debug.SetGCPercent(thriftyPercent)
			return
		}
	}
}
