package remote

import (
	"cmp"
	"maps"
	"slices"

	"github.com/muster/muster/domain"
)

// merged returns a request from which each of a ticket's queues would take what it did. It has the first one's ratings.
func merged(r domain.TicketRequest, others []domain.TicketRequest) domain.TicketRequest {
	r.Queue = ""
	for _, other := range others {
		r.Tags = union(r.Tags, other.Tags)
		for i := range min(len(r.Players), len(other.Players)) {
			mergePlayer(&r.Players[i], &other.Players[i])
		}
	}
	return r
}

func mergePlayer(p, other *domain.Player) {
	if other.Pings == nil { // or else its latency is only the best of those
		p.LatencyMS = other.LatencyMS
	}
	p.Pings = union(p.Pings, other.Pings)
	p.Tags = union(p.Tags, other.Tags)
	p.RoleMMR = union(p.RoleMMR, other.RoleMMR)
	p.SecondaryRole = cmp.Or(p.SecondaryRole, other.SecondaryRole)
	own, more := firstPicks(p), firstPicks(other)
	if len(own) == 0 {
		p.PrimaryRole, p.Roles = other.PrimaryRole, other.Roles
		return
	}
	more = slices.DeleteFunc(more, func(role string) bool { return slices.Contains(own, role) })
	if len(more) > 0 {
		p.PrimaryRole, p.Roles = "", append(own, more...)
	}
}

func firstPicks(p *domain.Player) []string {
	if p.PrimaryRole != "" {
		return []string{p.PrimaryRole}
	}
	return slices.Clone(p.Roles)
}

// union keeps the first map's value for a key that both have.
func union[V any](first, second map[string]V) map[string]V {
	if len(second) == 0 {
		return first
	}
	all := maps.Clone(second)
	maps.Copy(all, first)
	return all
}
