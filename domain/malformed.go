package domain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Malformed says why no rules could take a request. It is nil if some could, whatever those at hand say.
func (t TicketRequest) Malformed() error {
	if strings.TrimSpace(t.Queue) != "" {
		if err := checkName(t.Queue); err != nil {
			return err.In("queue")
		}
	}
	if err := t.malformedQueues(); err != nil {
		return err
	}
	t.Players = slices.Clone(t.Players)
	for i := range t.Players {
		if err := t.Players[i].dropRoleMMR(); err != nil {
			return inPlayer(i, err.In("role_mmr"))
		}
	}
	q := mostLenient(&t)
	pinged := slices.ContainsFunc(t.Players, func(p Player) bool { return p.Pings != nil })
	if err := q.admit(new(t), true); err == nil || !pinged {
		return err
	}
	q.Sites = []string{AnySite}
	return q.admit(&t, true)
}

// malformedQueues holds Queues to rules that have a queue of each name.
func (t *TicketRequest) malformedQueues() error {
	if t.Queues == nil {
		return nil
	}
	rules := Rules{Queues: map[string]*Queue{}}
	for i, name := range t.Queues[:min(len(t.Queues), MaxTicketQueues)] {
		if err := checkName(name); err != nil {
			return err.In(fmt.Sprintf("queues[%d]", i))
		}
		if _, _, err := rules.Queue(name); err != nil {
			rules.Queues[name] = nil
		}
	}
	_, err := rules.queuesOf(t)
	return err
}

// dropRoleMMR checks the ratings of a player who has no other, and takes them away for a queue without roles.
func (p *Player) dropRoleMMR() *Error {
	ratings := p.RoleMMR
	p.RoleMMR = nil
	if p.MMR != nil {
		return nil
	}
	for _, role := range slices.Sorted(maps.Keys(ratings)) {
		if !wholePlane.hasMMR(ratings[role]) {
			return wholePlane.errMMR(ratings[role]).In(role)
		}
	}
	return nil
}

// mostLenient returns a queue without sites that asks as little of a request as any can.
// It has no roles, so it passes over all picks, and its default tags are what the players require.
func mostLenient(t *TicketRequest) *Queue {
	q := DefaultQueue()
	q.Roles = nil
	q.TeamSize, q.MaxParty = MaxPartySize, MaxPartySize
	q.Avoid.Until = time.Second // a party may then list its own players
	q.MaxPing = Fixed(unbounded)
	q.Tags = map[string]Tag{}
	offer := func(requires map[string][]string) {
		for name, values := range requires {
			q.Tags[Fold(name)] = Tag{Values: append(q.Tags[Fold(name)].Values, values...), List: true}
		}
	}
	offer(t.Requires)
	for i := range t.Players {
		offer(t.Players[i].Requires)
	}
	return q
}
