package search

import (
	"cmp"
	"math"

	"github.com/muster/muster/domain"
)

// An Entry is a waiting ticket as a search sees it. It never changes.
type Entry struct {
	MMR, Latency float64 // the players' means
	QueuedAt     int64
	Seq          uint64 // lower is older
	Traits       Traits
	members      []member
	solo         [1]member // backs members for most tickets
	Ticket       *domain.Ticket
}

// A member is one player of an entry.
type member struct {
	mmr, latency       float64
	protection         float32
	primary, secondary roleSet
}

// Traits say what a ticket can offer: the low byte has a bit for each role that
// one of its players picked, and the high byte the bit of its party size.
type Traits uint16

// anyTrait is wanted by an anchor that any arrival might help.
const anyTrait Traits = math.MaxUint16

func sizeTrait(size int) Traits { return 1 << (7 + size) }

// NewEntry describes a normalised ticket. Protection has one value a player, or is nil.
func NewEntry(q *domain.Queue, t *domain.Ticket, seq uint64, protection []float64) *Entry {
	e := &Entry{QueuedAt: t.QueuedAt.UnixNano(), Seq: seq, Traits: sizeTrait(len(t.Players)), Ticket: t}
	e.members = e.solo[:0]
	for i, p := range t.Players {
		m := member{mmr: *p.MMR, latency: p.LatencyMS, primary: picked(q, p.PrimaryRole), secondary: picked(q, p.SecondaryRole)}
		if protection != nil {
			m.protection = float32(protection[i])
		}
		e.members = append(e.members, m)
		e.Traits |= Traits(m.primary | m.secondary)
	}
	e.MMR, e.Latency = t.Means()
	return e
}

// Size is the number of players.
func (e *Entry) Size() int { return len(e.members) }

// protection is the greatest of its players'.
func (e *Entry) protection() (most float32) {
	for i := range e.members {
		most = max(most, e.members[i].protection)
	}
	return most
}

// Compare orders entries by MMR, and then oldest first.
func Compare(a, b *Entry) int {
	if a.MMR < b.MMR {
		return -1
	} else if a.MMR > b.MMR {
		return 1
	}
	return cmp.Compare(a.Seq, b.Seq)
}

func byAge(a, b *Entry) int { return cmp.Compare(a.Seq, b.Seq) }

func (m member) fit(role int) domain.Fit {
	switch {
	case m.primary.has(role):
		return domain.FitPrimary
	case m.secondary.has(role):
		return domain.FitSecondary
	}
	return domain.FitAutofill
}
