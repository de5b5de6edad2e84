//go:build unix

package layouts

import (
	"syscall"
	"time"
)

// processorTime is how much this process has used, on all its threads.
func processorTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}
