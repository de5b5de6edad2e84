package store

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Digest stands for an erased player's id until nobody remembers them.
func Digest(player string) string {
	sum := sha256.Sum256([]byte(player))
	return hex.EncodeToString(sum[:16])
}

// Without returns the record to commit in place of one that remembers any players who are gone, or else nil.
// Its player has done nothing, so it expires when the old one would have.
func (p *Player) Without(gone func(player string) bool) *Player {
	ids := slices.DeleteFunc(p.Met(), func(id string) bool { return !gone(id) })
	if len(ids) == 0 {
		return nil
	}
	next := Revise(p, p.ID, p.Seen)
	for _, id := range ids {
		next.Forget(id)
	}
	return next
}

// forgetErased needs the lock.
func (m *Memory) forgetErased() {
	if len(m.unforgotten) == 0 {
		return
	}
	for id, p := range m.players.byID {
		if next := p.Without(func(player string) bool { return m.unforgotten[player] }); next != nil {
			m.players.byID[id] = next
		}
	}
	clear(m.unforgotten)
}

// PastBefore returns the past with which this player, who is at some place on a ticket,
// came to it: with the ticket's own sides, but without anyone who has been erased since.
func (p *Player) PastBefore(t *Ticket, place int) *Past {
	brought := t.Standing(place).Past
	if brought == nil {
		return nil
	}
	past := *brought
	past.Recent = nil
	if kept := p.In(t.Queue).Past; kept != nil {
		past.Recent = kept.Recent
	}
	if played := t.Holder() != "" && t.Holder() == p.Match; played && len(past.Recent) > 0 {
		past.Recent = past.Recent[1:]
	}
	return &past
}
