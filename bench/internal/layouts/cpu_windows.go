package layouts

import (
	"syscall"
	"time"
)

// processorTime is how much this process has used, on all its threads.
func processorTime() (time.Duration, error) {
	process, err := syscall.GetCurrentProcess()
	if err != nil {
		return 0, err
	}
	var u syscall.Rusage
	err = syscall.GetProcessTimes(process, &u.CreationTime, &u.ExitTime, &u.KernelTime, &u.UserTime)
	ticks := func(t syscall.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return (ticks(u.KernelTime) + ticks(u.UserTime)) * 100 * time.Nanosecond, err
}
