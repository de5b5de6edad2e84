package domain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// roleAliases are the other names of the built-in roles.
var roleAliases = map[string]string{
	"jungle": "jgl", "jg": "jgl", "middle": "mid", "bottom": "bot", "adc": "bot", "support": "sup", "utility": "sup",
}

// Queue finds a queue, and returns its name as the rules spell it. The empty
// name stands for the only queue.
func (r Rules) Queue(name string) (string, *Queue, error) {
	if q := r.Queues[name]; q != nil {
		return name, q, nil
	}
	missing := strings.TrimSpace(name) == ""
	for known, q := range r.Queues {
		if sameName(known, name) || missing && len(r.Queues) == 1 {
			return known, q, nil
		}
	}
	if missing {
		return "", nil, ErrInvalid.Errorf("is missing; choose one of %s", strings.Join(r.Names(), ", ")).In("queue")
	}
	return "", nil, notOneOf(name, r.Names()).In("queue")
}

// Region returns a region's name as the rules spell it, or in upper case if they list none.
func (q *Queue) Region(name string) (string, error) {
	if known, ok := spelling(q.Regions, name); ok {
		return known, nil
	}
	if name = strings.TrimSpace(name); len(q.Regions) > 0 && name != "" {
		return "", notOneOf(name, q.Regions).In("region")
	}
	name = plain(strings.ToUpper(plain(name)))
	return name, CheckID("region", name)
}

// Normalise checks a request against the rules, and returns it with every name
// in their spelling. It leaves the caller's slices as they are.
func (r Rules) Normalise(t TicketRequest) (TicketRequest, error) {
	name, q, err := r.Queue(t.Queue)
	if err != nil {
		return t, err
	}
	t.Queue = name
	if t.Region, err = q.Region(t.Region); err != nil {
		return t, err
	}
	if t.ID != "" {
		if err := CheckID("id", t.ID); err != nil {
			return t, err
		}
	}
	if len(t.Players) == 0 || len(t.Players) > q.MaxParty {
		return t, ErrInvalid.Errorf("there are %d; this queue takes from 1 to %d", len(t.Players), q.MaxParty).In("players")
	}
	limits, size := q.Bands.Range(t.Region), len(t.Data)
	for i, p := range t.Players {
		if err := q.normalise(&p, t.Players[:i], limits); err != nil {
			return t, err.In(fmt.Sprintf("players[%d]", i))
		}
		if given := &t.Players[i]; p.PrimaryRole != given.PrimaryRole || p.SecondaryRole != given.SecondaryRole {
			t.Players = slices.Clone(t.Players)
			t.Players[i] = p
		}
		size += len(p.Data)
	}
	if size > MaxRequestBytes {
		return t, ErrTooLarge.Errorf("is over the limit of 64 KiB a ticket").In("data")
	}
	if err := checkData(t.Data); err != nil {
		return t, err
	}
	return t, nil
}

func (q *Queue) normalise(p *Player, earlier []Player, limits Range) *Error {
	if err := checkName(p.ID); err != nil {
		return err.In("id")
	}
	if slices.ContainsFunc(earlier, func(other Player) bool { return other.ID == p.ID }) {
		return ErrInvalid.Errorf("%q is on this ticket twice", p.ID).In("id")
	}
	if len(p.Name) > MaxNameBytes || !utf8.ValidString(p.Name) {
		return ErrInvalid.Errorf("must be UTF-8 of at most %d bytes", MaxNameBytes).In("name")
	}
	if p.MMR != nil && !(*p.MMR >= limits.MinMMR && *p.MMR <= limits.MaxMMR) {
		return ErrInvalid.Errorf("%v is not from %v to %v", *p.MMR, limits.MinMMR, limits.MaxMMR).In("mmr")
	}
	if !(p.LatencyMS >= limits.MinLatencyMS && p.LatencyMS <= limits.MaxLatencyMS) {
		return ErrInvalid.Errorf("%v is not from %v to %v", p.LatencyMS, limits.MinLatencyMS, limits.MaxLatencyMS).In("latency_ms")
	}
	if err := checkData(p.Data); err != nil {
		return err
	}
	return q.normaliseRoles(p)
}

func (q *Queue) normaliseRoles(p *Player) (err *Error) {
	if len(q.Roles) == 0 {
		p.PrimaryRole, p.SecondaryRole = "", ""
		return nil
	}
	if p.PrimaryRole, err = q.role(p.PrimaryRole); err != nil {
		return err.In("primary_role")
	}
	if strings.TrimSpace(p.SecondaryRole) == "" {
		p.SecondaryRole = ""
	} else if p.SecondaryRole, err = q.role(p.SecondaryRole); err != nil {
		return err.In("secondary_role")
	}
	return nil
}

func (q *Queue) role(name string) (string, *Error) {
	if known, ok := spelling(q.Roles, name); ok {
		return known, nil
	}
	folded := strings.ToLower(plain(name))
	if known, ok := spelling(q.Roles, roleAliases[folded]); ok {
		return known, nil
	}
	switch folded {
	case RoleFill:
		return RoleFill, nil
	case "":
		return "", ErrInvalid.Errorf("is missing; pick one of %s, or fill", strings.Join(q.RoleNames(), ", "))
	}
	return "", notOneOf(name, q.RoleNames())
}

// RoleNames lists the queue's roles, each once.
func (q *Queue) RoleNames() []string {
	var names []string
	for _, role := range q.Roles {
		if !slices.Contains(names, role) {
			names = append(names, role)
		}
	}
	return names
}

func checkData(data json.RawMessage) *Error {
	if len(data) > 0 && (!json.Valid(data) || !utf8.Valid(data)) {
		return ErrInvalid.Errorf("is not JSON in UTF-8").In("data")
	}
	return nil
}

func notOneOf(name string, known []string) *Error {
	return ErrInvalid.Errorf("%.*q is not one of %s", MaxNameBytes, name, strings.Join(known, ", "))
}
