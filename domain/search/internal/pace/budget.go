package pace

import (
	"iter"
	"math/bits"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/ticket"
)

const (
	// A usual turn may look at so many tickets, and take so many steps a seat to find a legal line-up.
	usualLooks, findStepsPerSeat = 512, 1500
	// One that has found it may take so many to make it better.
	polishSteps, polishStepsPerSeat = 400_000, 4000
	// A turn may look in vain at its part of sharedMisses tickets, and at some of its own: usualMisses, doubled
	// on every second beat, again on every fourth, and so on up to mostDoublings. A last call has at least lastCallMisses.
	sharedMisses, usualMisses, mostDoublings, lastCallMisses = 1 << 15, 4, 12, 64
	// Turns that fail share so many steps for each waiting ticket, and some in any case.
	shareStepsPerTicket, shareSteps = 150, 50_000
	// Second tries share reserveSteps times the square of the beats that their anchor has waited, up to longBeats.
	reserveSteps, longBeats = 100_000, 16
	// Where more than smallQueue tickets wait the usual turns have more, so these get less, down to a part in leastShare.
	smallQueue, leastShare = 128, 8
	// Last calls have no later turn to wait for, so they may waste so many more steps. That is scaled likewise.
	lastCallSteps = 6_000_000
	// secondTries is how many anchors share that. One of a large match, whose search is longer, has it alone.
	secondTries, largeMatch = 4, 48
	// The questions of one batch have so many shares.
	askedShares = 4
	// A miss is as much waste as stepsPerMiss. Once their shares are spent, questions may have only briefMisses a site.
	stepsPerMiss, briefMisses = 64, 64
	// farLooks is how many tickets a second try or a question looks at.
	farLooks = 16 * usualLooks
	// mostLooks keeps any count of candidates within 16 bits.
	mostLooks = 2 * farLooks
	// A beat is at most a second, and at most this part of the queue's patience.
	beatsPerPatience = 12
	// An anchor sleeps for as long as it has waited, and at least so many beats. Less would cost more than it saves.
	sleepBeats = 8
	// It tries on its first beat, and then on one in so many.
	beatsPerProof = 4
	// lastCallBeats is how long before its timeout a ticket will play at any price. It allows for a tick that is late.
	lastCallBeats = 2
)

// An Allowance is the effort that one turn may take.
type Allowance struct {
	// Nearest is how many tickets to gather each way in MMR, and Looks the most to look at.
	Nearest, Looks int
	// Misses is how many of those looks may be in vain.
	Misses int
	// Find is the steps to find a legal line-up, and Polish those to make it better.
	Find, Polish int
}

// A Budget deals out one tick's effort. Only turns that build a line-up and start none use it up. Whether
// an anchor that would not get so far is asleep or awake therefore changes nothing for the others.
type Budget struct {
	queue          *domain.Queue
	seats, nearest int
	now            int64
	// beat is the time over which waiting changes an anchor's answer enough to ask again, in whole ticks.
	beat int64
	// Each time that failures have used up a share, a quarter as many anchors get a turn.
	share, wasted int
	waiting       int

	order []uint64
}

// New returns the budget of a queue whose matches have so many seats.
func New(q *domain.Queue, seats int) *Budget {
	return &Budget{queue: q, seats: seats, nearest: max(q.Credit.Nearest, seats), beat: beatOf(q)}
}

func beatOf(q *domain.Queue) int64 {
	return int64(max(min(time.Second, q.Patience/beatsPerPatience)/q.Tick, 1) * q.Tick)
}

// Open starts a tick on which so many tickets wait.
func (b *Budget) Open(now int64, waiting int) {
	b.now = now
	b.waiting = waiting
	b.wasted = 0
	b.share = max(shareSteps+shareStepsPerTicket*waiting, findStepsPerSeat*b.seats)
}

// doublings is 1 for every second number, 2 for every fourth, and so on.
func doublings(n uint64) int { return bits.TrailingZeros64(n) }

// rotation counts beats from a start of the anchor's own, so that anchors take turns at what only some can have.
func (b *Budget) rotation(e *ticket.Entry) uint64 { return e.Seq + uint64(b.now/b.beat) }

// Grants reports whether an anchor still gets its turn, after what has been wasted.
func (b *Budget) Grants(e *ticket.Entry) bool {
	wasted := b.wasted
	if b.LastCall(e) {
		wasted = max(0, wasted-b.scaled(lastCallSteps))
	}
	return doublings(b.rotation(e)) >= 2*(wasted/b.share)
}

// scaled returns a reserve of steps, which is smaller where more tickets wait.
func (b *Budget) scaled(steps int) int {
	return steps * smallQueue / min(max(b.waiting, smallQueue), leastShare*smallQueue)
}

// Waste counts the steps of a turn that started no match.
func (b *Budget) Waste(steps int) { b.wasted += steps }

// Usual returns the allowance of an anchor's turn. Every 8th looks four times as far, and every 64th 16 times.
func (b *Budget) Usual(e *ticket.Entry) Allowance {
	farther := min(doublings(b.rotation(e))/3, 2)
	if b.LastCall(e) {
		farther = max(farther, 1)
	}
	looks := min(b.leastLooks()<<(2*farther), mostLooks)
	return Allowance{
		Nearest: b.nearest, Looks: looks, Misses: b.misses(e), Find: findStepsPerSeat * b.seats, Polish: b.polish(),
	}
}

// misses keeps a crowd that the rules keep apart from costing the square of its size. It is the anchor's own, and
// no share of what the others leave, since those may be asleep.
func (b *Budget) misses(e *ticket.Entry) int {
	own := usualMisses << min(doublings(b.rotation(e)), mostDoublings)
	if b.LastCall(e) {
		own = max(own, lastCallMisses)
	}
	return sharedMisses/max(b.waiting, 1) + own
}

func (b *Budget) leastLooks() int { return max(usualLooks, 4*b.nearest) }

// Asked returns the allowance for a question about an anchor, which is asked once and so looks far.
func (b *Budget) Asked(e *ticket.Entry) Allowance {
	a := b.Usual(e)
	a.Looks = max(a.Looks, farLooks)
	a.Misses = a.Looks
	return a
}

// WasteMisses counts looks that were taken in vain, beyond those of a usual turn.
func (b *Budget) WasteMisses(misses int) { b.Waste(stepsPerMiss * misses) }

// Briefly returns a question's allowance for when the budget is spent.
func Briefly(a Allowance) Allowance {
	a.Misses = briefMisses
	return a
}

// Spent reports whether so much has been wasted that questions had better be answered briefly.
func (b *Budget) Spent() bool { return b.wasted >= askedShares*b.share }

// ForProof returns the allowance for an anchor's proof that it can sleep, if it
// may try one on this tick. That costs as much as a turn, and often fails.
func (b *Budget) ForProof(e *ticket.Entry) (_ Allowance, ok bool) {
	ok = b.now-e.Since <= b.beat || b.rotation(e)%beatsPerProof == 0
	return Allowance{Nearest: b.nearest, Looks: b.leastLooks(), Misses: b.leastLooks()}, ok
}

// SecondTries gives a longer turn to a few of the anchors who ran out of steps, and to others on each beat. It yields
// their places in the list. The longer an anchor has waited, the longer and the rarer its second tries are.
func (b *Budget) SecondTries(stuck []*ticket.Entry) iter.Seq2[int, Allowance] {
	return func(yield func(int, Allowance) bool) {
		const scatter = 2654435761 // a prime, which spreads successive numbers over the list
		if b.now%b.beat >= int64(b.queue.Tick) {
			return
		}
		beat := uint64(b.now / b.beat)
		tries := min(len(stuck), secondTries)
		if b.seats > largeMatch {
			tries = 1
		}
		reserve := b.scaled(reserveSteps) / max(tries, 1)
		for n := uint64(0); n < uint64(len(stuck)) && tries > 0; n++ {
			i := int((beat*scatter>>8 + n*scatter) % uint64(len(stuck)))
			waited := uint64((b.now - stuck[i].Since) / b.beat)
			beats := int(min(waited, longBeats))
			steps := reserve * beats * beats
			if doublings(beat)+1 < bits.Len64(waited) || steps <= findStepsPerSeat*b.seats {
				continue
			}
			tries--
			far := Allowance{Nearest: farLooks / 2, Looks: farLooks, Misses: farLooks, Find: steps, Polish: b.polish()}
			if !yield(i, far) {
				return
			}
		}
	}
}

func (b *Budget) polish() int { return polishSteps + polishStepsPerSeat*b.seats }

// LastCall reports whether an anchor is about to time out.
func (b *Budget) LastCall(e *ticket.Entry) bool { return b.now >= b.LastCallAt(e) }

// LastCallAt is the time from which it is.
func (b *Budget) LastCallAt(e *ticket.Entry) int64 { return e.TimeoutAt - lastCallBeats*b.beat }

// Horizon is the time until which an anchor that cannot match now tries to sleep.
func Horizon(q *domain.Queue, e *ticket.Entry, now int64) int64 {
	return now + max(sleepBeats*beatOf(q), now-e.QueuedAt)
}
