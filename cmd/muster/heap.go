package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// A replay keeps much of what it allocates, so collecting whenever the heap
// doubles mostly finds nothing. These pace the collector, unless the user does.

func userPacesHeap() bool { return os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" }

// paceForReading lets the heap grow freely, since reading keeps nearly everything.
func paceForReading() {
	if !userPacesHeap() {
		debug.SetGCPercent(3200)
	}
}

// paceForReplay collects near a limit that is well above what so many players can hold at once.
func paceForReplay(players int) {
	const bytesPerPlayer, least = 2850, 192 << 20
	if !userPacesHeap() {
		var read runtime.MemStats
		runtime.ReadMemStats(&read)
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(int64(read.HeapAlloc) + max(int64(players)*bytesPerPlayer, least))
	}
}
