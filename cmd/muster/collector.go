package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Go collects garbage when it has grown to usualPercent of the live heap.
	usualPercent = 100
	// Past largeHeap a replay allows only thriftyPercent.
	largeHeap, thriftyPercent = 512 << 20, 25
	// A service allows spareHeap of garbage, if that is between usualPercent and lavishPercent.
	spareHeap, lavishPercent = 256 << 20, 400

	heapCheckEvery = 100 * time.Millisecond
)

// replayGarbage has the collector run sooner once the live heap is large.
func replayGarbage(liveBytes uint64) (percent int) {
	if liveBytes > largeHeap {
		return thriftyPercent
	}
	return usualPercent
}

// serviceGarbage has the collector run later while the live heap is small.
// A busy service would otherwise collect several times a second.
func serviceGarbage(liveBytes uint64) (percent int) {
	spare := 100 * spareHeap / max(liveBytes, 1)
	return int(min(max(spare, usualPercent), lavishPercent))
}

// paceCollector keeps the garbage that Go allows in step with the live heap until its context ends,
// unless GOGC says how much to allow.
func paceCollector(ctx context.Context, garbage func(liveBytes uint64) (percent int)) {
	if os.Getenv("GOGC") != "" {
		return
	}
	ticker := time.NewTicker(heapCheckEvery)
	defer ticker.Stop()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	allowed := usualPercent
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		metrics.Read(live)
		if percent := garbage(live[0].Value.Uint64()); percent != allowed {
			debug.SetGCPercent(percent)
			allowed = percent
		}
	}
}
