package roster

import (
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Penalise gives a revised record the cooldown for one more offence in a queue. It shortens none.
func Penalise(p *store.Player, o Offence, q *domain.Queue, now time.Time) {
	cooldown := cooldownOf(p, o.Queue, q)
	if now.Sub(cooldown.PenalisedUntil) > q.Cooldown.Forget {
		cooldown.Offences = 0
	}
	if until := now.Add(q.Cooldown.After(cooldown.Offences)); until.After(cooldown.PenalisedUntil) {
		cooldown.PenalisedUntil = until
		cooldown.Cause = &domain.PenaltyCause{Reason: o.Reason, MatchID: o.Match, At: now}
	}
	cooldown.Offences++
	keepCooldown(p, o.Queue, q, cooldown)
	p.KeepUntil = later(p.KeepUntil, cooldown.PenalisedUntil.Add(q.Cooldown.Forget))
}

// MayExcuse reports whether a player, whose record may be nil, has had no offence excused within cooldown.forget.
func MayExcuse(p *store.Player, queue string, q *domain.Queue, now time.Time) bool {
	return p == nil || now.Sub(cooldownOf(p, queue, q).ExcusedAt) >= q.Cooldown.Forget
}

// excuse notes in a revised record that an offence cost nothing.
func excuse(p *store.Player, queue string, q *domain.Queue, now time.Time) {
	cooldown := cooldownOf(p, queue, q)
	cooldown.ExcusedAt = now
	keepCooldown(p, queue, q, cooldown)
	p.KeepUntil = later(p.KeepUntil, now.Add(q.Cooldown.Forget))
}

// cooldownOf returns the one that a queue's offences count towards.
func cooldownOf(p *store.Player, queue string, q *domain.Queue) store.Cooldown {
	if q.Cooldown.ThisQueue {
		return p.In(queue).Cooldown
	}
	return p.Cooldown
}

func keepCooldown(p *store.Player, queue string, q *domain.Queue, cooldown store.Cooldown) {
	if !q.Cooldown.ThisQueue {
		p.Cooldown = cooldown
		return
	}
	kept := p.In(queue)
	kept.Cooldown = cooldown
	p.Keep(kept)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
