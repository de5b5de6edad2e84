package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// stopLimit is how long after a signal the process ends, whatever its command is
// doing. Supervisors commonly kill after 30 seconds.
const stopLimit = 22 * time.Second

var errLeftBehind = fmt.Errorf("%w", context.Canceled)

func untilSignal() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// await returns what work does, unless that is still going a while after the context has ended. Then it leaves it
// behind.
func await[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (none T, _ error) {
	var (
		value T
		err   error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = work()
	}()
	select {
	case <-done:
		return value, err
	case <-ctx.Done():
	}
	select {
	case <-done:
		return value, err
	case <-time.After(grace):
		return none, errLeftBehind
	}
}

// interruptibly lets a signal end the wait for work that heeds no context and needs no cleaning up, such as reading
// a file.
func interruptibly[T any](work func() (T, error)) (T, error) {
	ctx, stop := untilSignal()
	defer stop()
	return await(ctx, 0, work)
}

// interrupted keeps an error's text, since more than the signal may have gone wrong, but not its exit code.
func interrupted(err error) error {
	return errors.New(strings.TrimSuffix("interrupted: "+err.Error(), ": "+context.Canceled.Error()))
}
