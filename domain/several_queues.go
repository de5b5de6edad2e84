package domain

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// MaxTicketQueues is how many queues one ticket may search at once.
const MaxTicketQueues = 8

// NormaliseEach is [Rules.Normalise] that returns the request as its first queue takes it, and as each other does.
func (r Rules) NormaliseEach(t TicketRequest) (first TicketRequest, others []TicketRequest, err error) {
	if t.Queues == nil {
		first, err = r.NormaliseInQueue(t)
		return first, nil, err
	}
	t.Queues, err = r.queuesOf(&t)
	if err != nil {
		return t, nil, err
	}
	each := make([]TicketRequest, len(t.Queues))
	for i, name := range t.Queues {
		t.Queue = name
		each[i], err = r.NormaliseInQueue(t)
		if err != nil {
			return t, nil, err
		}
	}
	return each[0], each[1:], nil
}

// NormaliseInQueue is [Rules.Normalise] for Queue alone, of a ticket that may be in other Queues too.
func (r Rules) NormaliseInQueue(t TicketRequest) (TicketRequest, error) {
	name, q, err := r.Queue(t.Queue)
	if err != nil {
		return t, err
	}
	t.Queue = name
	t.AvoidTags = nil
	if t.Queues != nil {
		r.dropWhatIsForOthers(&t, q)
	}
	err = q.admit(&t, true)
	if refusal, ok := errors.AsType[*Error](err); ok {
		return t, t.RefusedBy(name, refusal)
	}
	return t, err
}

// RefusedBy adds a queue's name to its refusal of a ticket that named several.
func (t *TicketRequest) RefusedBy(queue string, refusal *Error) *Error {
	if len(t.Queues) < 2 {
		return refusal
	}
	named := *refusal
	named.Message += fmt.Sprintf(" (refused by the queue %q)", queue)
	return &named
}

// QueueNames lists the queues of a ticket, whether it named one or several.
func (t *TicketRequest) QueueNames() []string {
	if len(t.Queues) > 0 {
		return t.Queues
	}
	return []string{t.Queue}
}

// queuesOf returns a request's Queues as the rules spell them.
func (r Rules) queuesOf(t *TicketRequest) (names []string, err error) {
	if strings.TrimSpace(t.Queue) != "" {
		return nil, ErrInvalid.Errorf("stands in place of queue; give only one of them").In("queues")
	}
	if len(t.Queues) == 0 || len(t.Queues) > MaxTicketQueues {
		return nil, ErrInvalid.Errorf("there are %d; give from 1 to %d", len(t.Queues), MaxTicketQueues).In("queues")
	}
	for i, given := range t.Queues {
		field := fmt.Sprintf("queues[%d]", i)
		name, _, err := r.Queue(given)
		if err != nil || strings.TrimSpace(given) == "" {
			return nil, notOneOf(given, r.Names()).In(field)
		}
		if slices.Contains(names, name) {
			return nil, ErrInvalid.Errorf("%q is named twice", name).In(field)
		}
		names = append(names, name)
	}
	return names, nil
}

// dropWhatIsForOthers takes out of a request the roles that only other queues have, and their lists of ids to
// avoid, which this one would show as any other tag. A role that no queue has stays, to be refused.
func (r Rules) dropWhatIsForOthers(t *TicketRequest, q *Queue) {
	foreignRole := func(name string) bool {
		return !q.hasRole(name) && r.someQueue(func(other *Queue) bool { return other.hasRole(name) })
	}
	foreignList := func(tag string, _ Tag) bool {
		avoidsBy := func(other *Queue) bool { return other.Avoid.Tag != "" && Fold(other.Avoid.Tag) == Fold(tag) }
		return !avoidsBy(q) && r.someQueue(avoidsBy)
	}
	t.Tags = without(t.Tags, foreignList)
	t.Players = slices.Clone(t.Players)
	for i := range t.Players {
		p := &t.Players[i]
		p.Tags = without(p.Tags, foreignList)
		p.dropRoles(foreignRole)
	}
}

// dropRoles leaves a player their first picks if none of them would remain, so that the refusal can name one.
func (p *Player) dropRoles(foreign func(role string) bool) {
	p.RoleMMR = without(p.RoleMMR, func(role string, _ float64) bool { return foreign(role) })
	if foreign(p.SecondaryRole) {
		p.SecondaryRole = ""
	}
	own := slices.DeleteFunc(slices.Clone(p.Roles), foreign)
	lacksFirstPick := foreign(p.PrimaryRole) || len(p.Roles) > 0 && len(own) == 0
	if len(own) > 0 {
		p.Roles = own
	} else if lacksFirstPick && p.SecondaryRole != "" {
		p.PrimaryRole, p.SecondaryRole, p.Roles = p.SecondaryRole, "", nil
	}
}

func (q *Queue) hasRole(name string) bool {
	role, err := q.role(q.seatRoles(), name)
	return err == nil && role != RoleFill
}

func (r Rules) someQueue(is func(*Queue) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.Queues)), is)
}

// without returns a copy of a map that lacks some entries.
func without[V any](all map[string]V, drop func(string, V) bool) map[string]V {
	rest := maps.Clone(all)
	maps.DeleteFunc(rest, drop)
	return rest
}
