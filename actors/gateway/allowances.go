package gateway

import (
	"errors"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/muster/muster/domain"
	"golang.org/x/time/rate"
)

// What one player's token may use of one node.
const (
	tokenRequestsPerSecond = 10
	tokenBurst             = 50
	tokenStreams           = 4
)

// forgetEvery is how often the tokens that are using nothing are forgotten.
const forgetEvery = time.Minute

var (
	errTooFast = errRateLimited.Errorf(
		"a token may make %d requests a second, in bursts of %d", tokenRequestsPerSecond, tokenBurst)
	errTooManyStreams = errRateLimited.Errorf("a token may hold %d streams or waits at once", tokenStreams)
)

// allowances keep one game client from using up the service. Only right tokens get one.
type allowances struct {
	now func() time.Time

	mu       sync.Mutex
	byToken  map[string]*allowance
	forgotAt time.Time
}

type allowance struct {
	requests *rate.Limiter
	streams  int
	// decided has the decisions that were tried, and whether each took effect.
	decided map[decision]bool
}

// A decision is an accept, a decline or a cancel on one occasion. A token may
// have several occasions at once, since it also opens its ticket's successors.
type decision struct{ route, ticket, match string }

func newAllowances() *allowances { return &allowances{now: time.Now, byToken: map[string]*allowance{}} }

// spent reports whether a token's next request would be refused.
func (all *allowances) spent(token string) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	a := all.byToken[token]
	return a != nil && a.requests.TokensAt(all.now()) < 1
}

// request counts one, or refuses it.
func (all *allowances) request(token string) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	if !all.of(token).requests.AllowN(all.now(), 1) {
		return errTooFast
	}
	return nil
}

// decide is request for an accept, a decline or a cancel. None is refused until one has taken effect on its occasion,
// such as one ready check: a client that polls too fast, or errs once, must not earn its player a cooldown.
// Excess is set for one that is let through only in case it is the first to be right.
func (all *allowances) decide(token string, d decision) (excess bool, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	a := all.of(token)
	if a.requests.AllowN(all.now(), 1) {
		return false, nil
	}
	tookEffect, tried := a.decided[d]
	if tookEffect {
		return false, errTooFast
	}
	return tried, nil
}

// settle notes how a decision went, and returns the error to answer it with.
func (all *allowances) settle(c caller, err error) error {
	if err != nil && problemOf(err).Status == http.StatusServiceUnavailable {
		return err // its repeat counts as the first
	}
	// A cancel that comes too late either waits for placement to fail, or can never work.
	tookEffect := err == nil || errors.Is(err, domain.ErrAlreadyMatched)
	all.mu.Lock()
	defer all.mu.Unlock()
	decided := all.of(c.token).decided
	decided[c.decision] = decided[c.decision] || tookEffect
	if c.excess && !tookEffect {
		return errTooFast
	}
	return err
}

// openStream counts a stream or a wait until closeStream, or refuses it.
func (all *allowances) openStream(token string) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	a := all.of(token)
	if a.streams == tokenStreams {
		return errTooManyStreams
	}
	a.streams++
	return nil
}

func (all *allowances) closeStream(token string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byToken[token].streams--
}

// of needs the lock.
func (all *allowances) of(token string) *allowance {
	if now := all.now(); now.Sub(all.forgotAt) >= forgetEvery {
		all.forgotAt = now
		maps.DeleteFunc(all.byToken, func(_ string, a *allowance) bool {
			return a.streams == 0 && a.requests.TokensAt(now) >= tokenBurst
		})
	}
	if all.byToken[token] == nil {
		requests := rate.NewLimiter(tokenRequestsPerSecond, tokenBurst)
		all.byToken[token] = &allowance{requests: requests, decided: map[decision]bool{}}
	}
	return all.byToken[token]
}
