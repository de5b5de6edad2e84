package search

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Sight asks of one ticket at a time what a search asks of its candidates, beside the windows: whether it shares
// an open site with an anchor, and whether the rules let the two meet. It is for one goroutine.
type Sight struct {
	queue *domain.Queue
	shape *shape.Shape
	rules *rule.Set
	keys  []rule.Key

	// These are as the last call of [Sight.Aim] left them.
	anchor *Entry
	at     int64
	sites  []ticket.Ping
	// siteBits has those of sites, and needs a set of keys for each rule that needs any.
	siteBits uint64
	needs    []uint64

	peer Entry
}

// A Signature is the keys and sites that a ticket offers, folded into words.
type Signature struct {
	keys uint64
	// sites has all that may open to it, and firstSites those that are open when it comes.
	sites, firstSites uint64
}

// NewSight returns the sight of a queue.
func NewSight(q *domain.Queue) *Sight {
	s := shape.New(q)
	return &Sight{queue: q, shape: s, rules: rule.NewSet(q, s, rule.Of(q, s), new(pace.Steps))}
}

// Entry describes a ticket that is in no queue. One with no id stands for a player of whom
// only rating, picks and pings are known, so no rule is asked about it.
func (s *Sight) Entry(t *domain.Ticket) *Entry { return ticket.New(s.queue, s.shape, t, 0, nil) }

// AllMeet reports whether any two tickets inside each other's windows may meet, unless one is picky or sheltered.
func (s *Sight) AllMeet() bool { return len(s.queue.Sites) == 0 && s.rules.AllMeet() }

// Signature returns a ticket's.
func (s *Sight) Signature(e *Entry) (signature Signature) {
	_, signature.sites = e.Sites()
	signature.firstSites = e.OpenSites(s.queue, 0)
	for number := range s.rules.Len() {
		s.keys = s.rules.Offers(number, s.keys[:0], e)
		signature.keys |= fold(number, s.keys)
	}
	return signature
}

func fold(number int, keys []rule.Key) (set uint64) {
	const spacing = 29 // so that two rules' low keys fall apart
	for _, key := range keys {
		set |= 1 << ((int(key) + spacing*number) % 64)
	}
	return set
}

// Aim sets the anchor and the time that the other methods are about, and returns the anchor's windows then.
func (s *Sight) Aim(anchor *Entry, at int64) ticket.Windows {
	s.anchor, s.at = anchor, at
	s.sites = ticket.Within(anchor.Pings(), s.highestPing(anchor))
	s.siteBits = ticket.Bits(s.sites)
	s.needs = s.needs[:0]
	if s.ruled() && (anchor.Picky || !s.rules.AllMeet()) {
		for number := range s.rules.Len() {
			s.keys = s.rules.Needs(number, s.keys[:0], anchor)
			if len(s.keys) > 0 {
				s.needs = append(s.needs, fold(number, s.keys))
			}
		}
	}
	return anchor.Windows(s.queue, at)
}

func (s *Sight) ruled() bool { return s.anchor.Ticket.ID != "" }

func (s *Sight) sited() bool { return len(s.anchor.Pings()) > 0 }

func (s *Sight) highestPing(e *Entry) float64 {
	if len(e.Pings()) == 0 {
		return 0
	}
	return ticket.HighestPing(s.queue, e.Pings()[0].MS, e.WaitS(s.at))
}

// MayMeet is false only where [Sight.Meets] would be, and needs no look at the ticket.
func (s *Sight) MayMeet(other Signature) bool { return s.fits(other.keys, other.sites) }

// MayMeetPeer is the same for [Sight.MeetsPeer].
func (s *Sight) MayMeetPeer(like Signature) bool {
	if s.at <= s.anchor.Since {
		return s.fits(like.keys, like.firstSites)
	}
	return s.fits(like.keys, like.sites)
}

func (s *Sight) fits(keys, sites uint64) bool {
	for _, needed := range s.needs {
		if keys&needed == 0 {
			return false
		}
	}
	return sites&s.siteBits != 0 || !s.sited()
}

// Meets reports whether the anchor may meet a ticket.
func (s *Sight) Meets(other *Entry) bool {
	if s.sited() && !s.sharesSite(other) {
		return false
	}
	if !s.ruled() {
		return true
	}
	_, may := s.rules.Meet(rule.Pair{Anchor: s.anchor, Other: other, At: s.at})
	return may
}

func (s *Sight) sharesSite(other *Entry) bool {
	highest := s.highestPing(other)
	for _, ping := range s.sites {
		if other.PingTo(ping.Site) <= highest {
			return true
		}
	}
	return false
}

// MeetsPeer reports whether the anchor could meet a ticket like another, if that had come when the anchor did.
func (s *Sight) MeetsPeer(like *Entry) bool {
	s.peer = *like
	s.peer.Since = s.anchor.Since
	return s.Meets(&s.peer)
}

// Spent counts the steps that costly rules have taken so far.
func (s *Sight) Spent() int { return s.rules.Spent() }
