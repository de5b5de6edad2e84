// Package backoff spaces out the tries at something that keeps failing.
package backoff

import (
	"context"
	"math/rand/v2"
	"time"
)

// A Backoff is a pause that doubles from First to Last.
type Backoff struct{ First, Last time.Duration }

// After is the pause after so many failures in a row, counted from 1.
func (b Backoff) After(failures int) time.Duration {
	pause := b.First
	for ; failures > 1 && pause < b.Last; failures-- {
		pause *= 2
	}
	return min(pause, b.Last)
}

// Jittered is from half of [Backoff.After] to all of it, so that those who failed together do not try together.
func (b Backoff) Jittered(failures int) time.Duration {
	half := b.After(failures) / 2
	return half + rand.N(half+1)
}

// Sleep waits for a pause, and reports whether the context outlasted it.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
