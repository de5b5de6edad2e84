package region

import (
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
)

// An Input is a message, and the time at which the core is to take it.
type Input struct {
	Message call.Message
	At      time.Time
	// Full refuses a new ticket, since the engine has as many as it may.
	Full *domain.Error
}

// A message is one that a core serves. It returns its reply, unless it made a proposal whose verdict will.
type message interface {
	step(*Core) (call.Reply, error)
}

// A lone message has a round to itself, so that it sees every earlier one stored.
type lone interface{ lone() }

// alone makes the message that embeds it [lone].
type alone struct{}

func (alone) lone() {}

// Round returns how many of the inputs, from the first, may be stored together. A step of a tick that changes
// matches shares its round with creates alone, which need not wait for it since it sees no ticket until that is stored.
func Round(inputs []Input) int {
	var first call.Message // that is no create
	for i, in := range inputs {
		switch in.Message.(type) {
		case lone:
			return max(i, 1)
		case *Create:
			continue
		}
		if first == nil {
			first = in.Message
		} else if tendsMatches(first) || tendsMatches(in.Message) {
			return i
		}
	}
	return len(inputs)
}

// tendsMatches reports whether a message is a step of a tick that may change matches which have formed already.
func tendsMatches(m call.Message) bool {
	switch m := m.(type) {
	case *Tick:
		return true
	case *Resume:
		return m.Job.recruits
	}
	return false
}
