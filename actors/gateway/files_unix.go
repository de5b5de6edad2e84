//go:build unix

package gateway

import (
	"math"
	"syscall"
)

// spareFiles is how many connections the process can hold, and still open what its store and placement need.
func spareFiles() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt
	}
	files := int(min(limit.Cur, math.MaxInt32))
	return files - min(files/4, 2048)
}
