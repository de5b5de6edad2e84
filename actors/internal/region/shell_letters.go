package region

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
)

// A post is some letters on their way through a core. A letter is one input, or all those of a [Bundle],
// and is answered as soon as each of them has its outcome.
type post struct {
	letters  []*call.Letter // not yet answered
	inputs   []Input        // not yet served
	outcomes []Outcome      // of the first letters
}

func openLetters(letters []*call.Letter, now time.Time) *post {
	p := &post{letters: letters}
	for _, l := range letters {
		if bundle, ok := l.Message.(*Bundle); ok {
			p.inputs = extend(p.inputs, bundle.Inputs)
		} else {
			p.inputs = append(p.inputs, Input{Message: l.Message, At: now})
		}
	}
	return p
}

func (p *post) nextRound() []Input {
	round := p.inputs[:Round(p.inputs)]
	p.inputs = p.inputs[len(round):]
	return round
}

func (p *post) noteOutcomes(outcomes []Outcome) { p.outcomes = extend(p.outcomes, outcomes) }

// answerFirst answers the first letter if it has all its outcomes, and reports whether it did.
func (p *post) answerFirst() bool {
	letter := p.letters[0]
	bundle, bundled := letter.Message.(*Bundle)
	size := 1
	if bundled {
		size = len(bundle.Inputs)
	}
	if len(p.outcomes) < size {
		return false
	}
	own := p.outcomes[:size]
	p.letters, p.outcomes = p.letters[1:], p.outcomes[size:]
	if bundled {
		letter.Answer(own, nil)
	} else {
		letter.Answer(own[0].Reply, own[0].Err)
	}
	return true
}

// extend is append that copies nothing if there is nothing to add to, as with a replay's large bundles.
func extend[T any](all, more []T) []T {
	if len(all) == 0 {
		return slices.Clip(more)
	}
	return append(all, more...)
}
