package search

import (
	"cmp"
	"math"
	"time"
	"unique"

	"github.com/muster/muster/domain"
)

// An Entry is a waiting ticket as a search sees it. It never changes.
type Entry struct {
	MMR, Latency float64 // the players' means
	QueuedAt     int64
	Seq          uint64 // lower is older
	Traits       Traits
	picky        bool    // one of its players shuts others out
	worth, pace  float32 // see [Worth]
	since        int64   // when its newest player came, from which its limits relax
	members      []member
	solo         [1]member // backs members for most tickets
	more         *details  // nil for most
	// pool has the values that its matches must always share. Tickets of different pools never meet.
	pool   unique.Handle[string]
	Ticket *domain.Ticket
}

// A member is one player of an entry.
type member struct {
	mmr, latency       float64
	protection         float32
	doubt              uint8 // how unsure their rating is, where a newcomer's is fullDoubt
	primary, secondary roleSet
}

const fullDoubt = 100

// A Standing is what is remembered of a player when their ticket is admitted.
type Standing struct {
	Protection  float64
	Uncertainty float64
	Games       int
	// Sheltered keeps them out of any match that reaches beyond their own MMR window.
	Sheltered bool
	// Bonus is MMR that they play above their rating, as a party's members do.
	Bonus float64
	// Since is when they joined the ticket, if that was after it was queued.
	Since time.Time
	// Recent has their last matches in this queue, newest first, where the rules have a rematch key.
	Recent []PastMatch
	Sides  SideHistory
}

// A PastMatch is the others in one of a player's matches.
type PastMatch struct {
	Allies    []string `json:"allies,omitempty"`
	Opponents []string `json:"opponents,omitempty"`
}

// Traits say what a ticket can offer: the low byte has a bit for each role that
// one of its players picked, and the high byte the bit of its party size. Parties of 8 and more share one.
type Traits uint16

// anyTrait is wanted by an anchor that any arrival might help.
const anyTrait Traits = math.MaxUint16

func sizeTrait(size int) Traits { return 1 << (7 + min(size, 8)) }

// NewEntry describes a normalised ticket in a region that has learned nothing. Protection has one value a player, or is nil.
//
// Deprecated: use [Worth.Entry].
func NewEntry(q *domain.Queue, t *domain.Ticket, seq uint64, protection []float64) *Entry {
	var standings []Standing
	for _, p := range protection {
		standings = append(standings, Standing{Protection: p})
	}
	return new(Worth).Entry(q, t, seq, standings)
}

func (g *game) describe(t *domain.Ticket, seq uint64, standings []Standing) *Entry {
	e := &Entry{QueuedAt: t.QueuedAt.UnixNano(), Seq: seq, Traits: sizeTrait(len(t.Players)), Ticket: t}
	e.members, e.since = e.solo[:0], e.QueuedAt
	for i := range t.Players {
		p, standing := &t.Players[i], &Standing{}
		if standings != nil {
			standing = &standings[i]
		}
		m := member{mmr: *p.MMR, latency: p.LatencyMS, protection: float32(standing.Protection), doubt: g.doubt(standing), primary: g.picked("")}
		if p.PrimaryRole != "" {
			m.primary |= g.picked(p.PrimaryRole)
		}
		for _, role := range p.Roles {
			m.primary |= g.picked(role)
		}
		if p.SecondaryRole != "" {
			m.secondary = g.picked(p.SecondaryRole)
		}
		e.members = append(e.members, m)
		e.Traits |= Traits(m.primary | m.secondary)
		g.detail(e, i, standing)
	}
	e.MMR, e.Latency = t.Means()
	g.detailTicket(e)
	return e
}

// gamesToHalve is how many games halve the variance of a rating that has no uncertainty of its own.
const gamesToHalve = 20

func (g *game) doubt(s *Standing) uint8 {
	if g.queue.Rating != domain.RatingOpenSkill {
		return 0
	} else if s.Uncertainty == 0 {
		return uint8(fullDoubt / math.Sqrt(1+float64(s.Games)/gamesToHalve))
	}
	return uint8(fullDoubt * min(s.Uncertainty/g.queue.OpenSkill.Sigma, 2))
}

// Size is the number of players.
func (e *Entry) Size() int { return len(e.members) }

// WaitS is the wait that the ticket's limits follow at a time. It is 0 before its newest player came.
func (e *Entry) WaitS(at int64) float64 { return e.waitS(max(at, e.since)) }

func (e *Entry) waitS(at int64) float64 { return seconds(at - e.since) }

// innerSpread is how far a party's players lie from its mean, summed.
func (e *Entry) innerSpread() (sum float64) {
	for i := range e.members {
		sum += math.Abs(e.members[i].mmr - e.MMR)
	}
	return sum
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

func (m *member) picks() roleSet { return m.primary | m.secondary }

func (m *member) fit(role int) domain.Fit {
	switch {
	case m.primary.has(role):
		return domain.FitPrimary
	case m.secondary.has(role):
		return domain.FitSecondary
	}
	return domain.FitAutofill
}
