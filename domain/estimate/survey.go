package estimate

import (
	"math"

	"github.com/muster/muster/domain/search"
)

// A reach is what a survey found among the tickets near an anchor in MMR.
type reach struct {
	seen, met int
	// lacks is how many more players a match needs. It is 0 once a matched ticket is met, since more such will come.
	lacks int
}

// open reports whether sites and rules leave room for a match, or shut out none of those who were seen.
func (r reach) open() bool { return r.lacks <= 0 || r.seen > 0 && r.met == r.seen }

func (r reach) known() bool { return r.lacks <= 0 && r.met >= enoughMet }

// halvings is how often sites and rules halve the tickets that the anchor can meet.
func (r reach) halvings() uint8 {
	if r.met == r.seen {
		return 0
	}
	return uint8(min(math.Round(math.Log2(float64(r.seen+1)/float64(r.met+1))), mostHalvings))
}

// A budget bounds the questions that one survey puts to the rules.
type budget struct {
	sight        *search.Sight
	asked, steps int
}

func (s *sample) budget() budget { return budget{sight: s.sight, steps: s.sight.Spent()} }

func (b *budget) spent() bool { return b.asked+(b.sight.Spent()-b.steps)/stepsPerAsk >= mostAsked }

// meets reports whether the sight's anchor may meet a ticket, or if that will be gone by then one like it.
func (b *budget) meets(n *neighbour, gone bool) bool {
	if gone && b.sight.MayMeetPeer(n.signature) {
		b.asked++
		return b.sight.MeetsPeer(n.entry)
	}
	if !gone && b.sight.MayMeet(n.signature) {
		b.asked++
		return b.sight.Meets(n.entry)
	}
	return false
}

// allMeet reports whether only its windows keep an anchor from any ticket of the sample.
func (s *sample) allMeet(anchor *search.Entry) bool {
	return s.personal == 0 && !anchor.Personal() && s.sight.AllMeet()
}

// present is the survey of an anchor's reach now. That of a ticket which has just been given its place in line is
// made once, although it is asked for twice.
func (s *sample) present(anchor *search.Entry, waited int64) reach {
	if waited > 0 || anchor.Seq == 0 {
		return s.survey(anchor, waited, waited)
	}
	kept := &s.fresh[anchor.Seq%uint64(len(s.fresh))]
	if kept.seq != anchor.Seq {
		*kept = surveyed{anchor.Seq, s.survey(anchor, 0, 0)}
	}
	return kept.reach
}

// survey finds what sites and rules leave of an anchor's reach after a wait, which may be longer than it has waited.
// It stops as soon as it knows.
func (s *sample) survey(anchor *search.Entry, waited, wait int64) reach {
	r := reach{lacks: s.least - anchor.Size()}
	if s.allMeet(anchor) {
		return r
	}
	width := max(s.sight.Aim(anchor, anchor.QueuedAt+wait).MMRWidth, usualReach)
	near := func(n *neighbour) bool { return math.Abs(n.mmr-anchor.MMR) <= width && n.entry != anchor }

	// Those of one match are alike and lie together, so each pass takes about one from each match, newest first.
	b := s.budget()
	for pass := range s.least {
		for i := len(s.matched) - 1 - pass; i >= 0 && !r.known() && !b.spent(); i -= s.least {
			if n := &s.matched[i]; near(n) {
				r.seen++
				if b.meets(n, true) {
					r.met++
					r.lacks = 0
				}
			}
		}
	}
	b = s.budget()
	waiting := s.newest()
	for i := len(waiting) - 1; i >= 0 && !r.known() && !b.spent(); i-- {
		if n := &waiting[i]; near(n) {
			r.seen++
			if b.meets(n, wait > waited) {
				r.met++
				r.lacks -= n.entry.Size()
			}
		}
	}
	return r
}

// alone reports whether none of the waiting tickets is in an anchor's reach after a wait.
// It is false where there are too many to tell.
func (s *sample) alone(anchor *search.Entry, wait int64) bool {
	windows := s.sight.Aim(anchor, anchor.QueuedAt+wait)
	b := s.budget()
	waiting := s.newest()
	for i := len(waiting) - 1; i >= 0; i-- {
		n := &waiting[i]
		if !windows.CoversMMR(n.mmr) || n.entry == anchor || !s.sight.MayMeet(n.signature) {
			continue
		}
		if b.spent() || windows.Covers(n.entry) && b.meets(n, false) {
			return false
		}
	}
	return len(waiting) == len(s.waiting)
}
