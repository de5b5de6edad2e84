package estimate

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// A Profile is what an estimate depends on.
type Profile struct {
	MMR, LatencyMS float64
	Players        int
	// A solo's picks, as indexes into the queue's role names, or -1.
	Role, SecondaryRole int

	// Only [Estimator.ProfileOf] knows the rest.
	roleSet  uint8 // a bit for each first pick, if there are several
	site     uint8 // its best
	sameTags uint8 // stands for the tags that it must share with the others
	ownRange ownRange
}

// ProfileOf returns the profile of an admitted ticket.
func (e *Estimator) ProfileOf(t *domain.Ticket) Profile {
	first := &t.Players[0]
	p := Profile{
		Players:       len(t.Players),
		Role:          slices.Index(e.roles, first.PrimaryRole),
		SecondaryRole: slices.Index(e.roles, first.SecondaryRole),
	}
	p.MMR, p.LatencyMS = t.Means()
	p.ownRange = ownRangeOf(t.MMRRange, p.MMR)
	if len(first.Roles) == 1 {
		p.Role = slices.Index(e.roles, first.Roles[0])
	}
	for i, role := range e.roles {
		if len(first.Roles) > 1 && slices.Contains(first.Roles, role) {
			p.roleSet |= 1 << i
		}
	}
	if site := t.BestSite(); site != "" {
		p.site = keyOf(site)
	}
	if len(e.sameTags) > 0 {
		var values []string
		tags := e.queue.ResolvedPlayer(&t.TicketRequest, 0).Tags
		for _, name := range e.sameTags {
			values = append(values, tags[name].Keys()...)
		}
		p.sameTags = keyOf(strings.Join(values, "\x00"))
	}
	return p
}

// sameTagsOf names the tags that part a queue for good.
func sameTagsOf(q *domain.Queue) (tags []string) {
	for _, c := range q.Constraints {
		lasting := c.Until == 0 && c.Cost == 0
		wholeMatch := c.Within == "" || c.Within == domain.WithinMatch
		if kind, tag := c.Kind(); kind == domain.ConstraintSame && lasting && wholeMatch {
			tags = append(tags, tag)
		}
	}
	return tags
}

// keyOf gives a name one of 256 keys. Names that collide share what is learned of them.
func keyOf(name string) uint8 {
	h := fnv.New32a()
	h.Write([]byte(name))
	return uint8(h.Sum32() >> 8)
}

// The fixed grid.
const (
	areaMMR       = 400
	cellMMR       = 100
	cellLatencyMS = 10
)

// The factors, widest first. Each is measured against the ones before it.
const (
	byArea = iota
	byKind
	byOtherPicks
	bySite
	bySameTags
	byLatency
	byCell
	// byRange is last, although it is wide, since the table is stored in this order.
	byRange
	factors
)

// keys place a ticket in each factor.
type keys [factors]uint8

func keysOf(p Profile) keys {
	// Kinds are fill or no role, then the roles, then a set of roles, and then the party sizes.
	const roleSet = domain.MaxRoles + 1
	kind, others := p.Role+1, p.SecondaryRole+1
	if p.Players > 1 {
		kind, others = roleSet+p.Players, math.MaxUint8
	} else if p.roleSet != 0 {
		kind, others = roleSet, int(p.roleSet)
	}
	return keys{
		byArea:       uint8(p.MMR / areaMMR),
		byKind:       uint8(kind),
		byOtherPicks: uint8(others),
		bySite:       p.site,
		bySameTags:   p.sameTags,
		byLatency:    uint8(p.LatencyMS / cellLatencyMS),
		byCell:       uint8(p.MMR / cellMMR),
		byRange:      p.ownRange.key,
	}
}
