package backoff

import (
	"errors"
	"time"

	"github.com/muster/muster/domain"
)

// Webhook spaces out the calls to a studio's own service, for placement and for events.
var Webhook = Backoff{First: 250 * time.Millisecond, Last: 10 * time.Second}

// Heeding is [Backoff.Jittered], or the pause that the last failure asked for if that is longer.
func (b Backoff) Heeding(failures int, last error) time.Duration {
	pause := b.Jittered(failures)
	if advice, ok := errors.AsType[*domain.PlacementError](last); ok {
		return max(pause, advice.RetryAfter)
	}
	return pause
}
