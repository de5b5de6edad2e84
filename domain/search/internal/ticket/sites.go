package ticket

import (
	"cmp"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"github.com/muster/muster/domain"
)

// A Site is where a match can be played. The zero site is the one place of a queue without any.
type Site struct {
	Name string
	// Bit stands for it in a set of sites. Where a queue takes any name, sites may share one.
	Bit uint64
}

// SiteOf returns a queue's site by its name.
func SiteOf(q *domain.Queue, name string) Site {
	if len(q.Sites) == 0 {
		return Site{}
	}
	if i := slices.Index(q.Sites, name); i >= 0 {
		return Site{name, 1 << i}
	}
	return Site{name, 1 << (crc32.ChecksumIEEE([]byte(name)) % 64)}
}

// A Ping is a ticket's to one site: its worst player's.
type Ping struct {
	Site
	MS float64
	// upTo has the bits of this site and of those with lower pings.
	upTo uint64
}

// sites are those that may ever open to a ticket.
type sites struct {
	pings []Ping  // lowest first
	byBit []uint8 // places in pings, in the order of their bits
	bits  uint64
}

func sitesOf(q *domain.Queue, t *domain.Ticket) *sites {
	s := &sites{pings: make([]Ping, 0, len(t.Players[0].Pings))}
	for name := range t.Players[0].Pings {
		if ms, shared := t.Ping(name); shared && ms <= q.MaxPing.Final() {
			s.pings = append(s.pings, Ping{Site: SiteOf(q, name), MS: ms})
		}
	}
	slices.SortFunc(s.pings, func(a, b Ping) int {
		if a.MS == b.MS {
			return strings.Compare(a.Name, b.Name)
		}
		return cmp.Compare(a.MS, b.MS)
	})
	s.byBit = make([]uint8, len(s.pings))
	for i := range s.byBit {
		s.byBit[i] = uint8(i)
		s.bits |= s.pings[i].Bit
		s.pings[i].upTo = s.bits
	}
	slices.SortFunc(s.byBit, func(a, b uint8) int { return cmp.Compare(s.pings[a].Bit, s.pings[b].Bit) })
	return s
}

// Bits returns the set of some pings' sites.
func Bits(pings []Ping) (set uint64) {
	for i := range pings {
		set |= pings[i].Bit
	}
	return set
}

// Pings lists those to the sites that may ever open to the ticket, lowest first.
func (e *Entry) Pings() []Ping {
	if e.sites == nil {
		return nil
	}
	return e.sites.pings
}

// PingTo is infinite for a site that never opens to the ticket.
func (e *Entry) PingTo(site Site) float64 {
	s := e.sites
	lower := bits.OnesCount64(s.bits & (site.Bit - 1)) // at least so many come before it
	for _, i := range s.byBit[lower:] {
		ping := &s.pings[i]
		if ping.Bit > site.Bit {
			break
		}
		if ping.Bit == site.Bit && ping.Name == site.Name {
			return ping.MS
		}
	}
	return math.Inf(1)
}

// Sites returns the ticket's best site, and the bits of all that may ever open to it. Without sites they are "" and 0.
func (e *Entry) Sites() (best string, all uint64) {
	if len(e.Pings()) == 0 {
		return "", 0
	}
	return e.sites.pings[0].Name, e.sites.bits
}

// HighestPing is the most that a ticket puts up with after a wait, given its best.
func HighestPing(q *domain.Queue, bestMS, waitS float64) float64 {
	return min(q.MaxPing.After(waitS), bestMS+q.ExtraPing.After(waitS))
}

// Within returns the pings up to some milliseconds, of a list that has the lowest first.
func Within(pings []Ping, ms float64) []Ping {
	return pings[:sort.Search(len(pings), func(i int) bool { return pings[i].MS > ms })]
}

// OpenSites returns the bits of the ticket's best site, and of those that are open to it after a wait if none fails.
func (e *Entry) OpenSites(q *domain.Queue, waitS float64) uint64 {
	pings := e.Pings()
	if len(pings) == 0 {
		return 0
	}
	open := Within(pings, HighestPing(q, pings[0].MS, waitS))
	return pings[max(len(open)-1, 0)].upTo
}
