package domain

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Queue finds a queue, and returns its name as the rules spell it. The empty
// name stands for the only queue.
func (r Rules) Queue(name string) (string, *Queue, error) {
	if q := r.Queues[name]; q != nil {
		return name, q, nil
	}
	missing := strings.TrimSpace(name) == ""
	for known, q := range r.Queues {
		isOnly := missing && len(r.Queues) == 1
		if isOnly || sameName(known, name) {
			return known, q, nil
		}
	}
	if missing {
		return "", nil, ErrInvalid.Errorf("is missing; choose one of %s", strings.Join(r.Names(), ", ")).In("queue")
	}
	return "", nil, notOneOf(name, r.Names()).In("queue")
}

// Region returns a region's name as the rules spell it, or in upper case if they list none.
// In a queue with sites the empty name stands for [GlobalRegion].
func (q *Queue) Region(name string) (string, error) {
	if len(q.Sites) > 0 && strings.TrimSpace(name) == "" {
		name = GlobalRegion
	}
	if len(q.Regions) == 0 && len(name) <= MaxNameBytes && isVisibleASCII(name) {
		return strings.ToUpper(name), nil
	}
	if known, ok := spelling(q.Regions, name); ok {
		return known, nil
	}
	name = strings.TrimSpace(name)
	if len(q.Regions) > 0 && name != "" {
		return "", notOneOf(name, q.Regions).In("region")
	}
	name = canonical(strings.ToUpper(canonical(name)))
	return name, CheckID("region", name)
}

// Normalise checks a request against the rules, and returns it with every name
// in their spelling. It leaves the caller's slices and maps as they are, and
// finds nothing to change in a request that it returned. Of one that has
// Queues it spells only those, since each has a spelling of its own for the rest.
func (r Rules) Normalise(t TicketRequest) (TicketRequest, error) {
	first, _, err := r.NormaliseEach(t)
	if err != nil || t.Queues == nil {
		return first, err
	}
	t.Queues = first.Queues
	return t, nil
}

// Renormalise is [Rules.Normalise] for a ticket that was admitted before, under other
// rules or by an earlier release. It checks only what depends on the rules.
func (q *Queue) Renormalise(t TicketRequest) (TicketRequest, error) {
	err := q.admit(&t, false)
	return t, err
}

func (q *Queue) admit(t *TicketRequest, isNew bool) error {
	region, err := q.Region(t.Region)
	t.Region = region
	if err != nil {
		return err
	}
	if len(t.Players) == 0 || len(t.Players) > q.MaxParty {
		return ErrInvalid.Errorf("there are %d; a ticket needs a player, and this queue's max_party is %d",
			len(t.Players), q.MaxParty).In("players")
	}
	if isNew {
		if err := t.checkForm(); err != nil {
			return err
		}
	}
	if err := q.normaliseRange(t); err != nil {
		return err.In("mmr_range")
	}
	if len(t.AvoidTags) > 0 && q.Search != SearchCredit {
		return q.errBaseline().In("tags." + t.AvoidTags[0])
	}
	hasCriteria, wrong := q.normalise(t)
	if wrong == nil && len(q.Sites) > 0 {
		wrong = q.checkSomeSiteOpens(t)
	}
	if wrong == nil {
		wrong = q.checkParty(t, hasCriteria)
	}
	if wrong != nil {
		return wrong
	}
	return q.CheckPartySpread(t.Players)
}

// checkForm checks what no rules have a say in.
func (t *TicketRequest) checkForm() *Error {
	if t.ID != "" {
		if err := checkNewID(t.ID); err != nil {
			return err.In("id")
		}
	}
	size := len(t.Data)
	for i := range t.Players {
		size += len(t.Players[i].Data)
	}
	if size > MaxRequestBytes {
		return ErrTooLarge.Errorf("is over the limit of 64 KiB a ticket").In("data")
	}
	for i := range t.Players {
		if err := t.Players[i].checkForm(t.Players[:i]); err != nil {
			return inPlayer(i, err)
		}
	}
	return checkData(t.Data).in("data")
}

func (p *Player) checkForm(earlier []Player) *Error {
	if err := checkNewID(p.ID); err != nil {
		return err.In("id")
	}
	for i := range earlier {
		if earlier[i].ID == p.ID {
			return ErrInvalid.Errorf("%q is on this ticket twice", p.ID).In("id")
		}
	}
	if len(p.Name) > MaxNameBytes || !utf8.ValidString(p.Name) {
		return ErrInvalid.Errorf("must be UTF-8 of at most %d bytes", MaxNameBytes).In("name")
	}
	return checkData(p.Data).in("data")
}

// normalise puts a ticket in the rules' terms, and reports whether it has any tags, requirements or ids to avoid.
func (q *Queue) normalise(t *TicketRequest) (hasCriteria bool, err *Error) {
	size := 0
	hasCriteria = t.Tags != nil || t.Requires != nil || t.Avoid != nil
	if hasCriteria {
		size, err = q.normaliseCriteria(&t.Tags, &t.Requires, &t.Avoid)
		if err != nil {
			return false, err
		}
	}
	limits := q.Bands.Range(t.Region)
	copied := false // the caller's slice is left as it is
	for i := range t.Players {
		if q.isNormal(&t.Players[i], limits) {
			continue
		}
		p := t.Players[i]
		if err := q.normalisePlayer(&p, limits); err != nil {
			return false, inPlayer(i, err)
		}
		more, err := q.normaliseCriteria(&p.Tags, &p.Requires, &p.Avoid)
		if err != nil {
			return false, inPlayer(i, err)
		}
		if !copied {
			t.Players = slices.Clone(t.Players)
			copied = true
		}
		t.Players[i] = p
		hasCriteria = hasCriteria || p.hasCriteria()
		size += more
	}
	if size > MaxRequestBytes {
		return false, ErrTooLarge.Errorf("with requires and avoid, they are over the limit of 64 KiB a ticket").In("tags")
	}
	return hasCriteria, nil
}

// hasCriteria reports whether a player has tags, requirements or ids to avoid.
func (p *Player) hasCriteria() bool { return p.Tags != nil || p.Requires != nil || p.Avoid != nil }

// isNormal spares the commonest player, whose few fields are right already, a copy.
func (q *Queue) isNormal(p *Player, limits Range) bool {
	isSimple := len(q.Sites) == 0 && p.Pings == nil && p.Roles == nil && p.RoleMMR == nil && !p.hasCriteria()
	inRange := (p.MMR == nil || limits.hasMMR(*p.MMR)) && limits.hasLatency(p.LatencyMS)
	if !isSimple || !inRange {
		return false
	}
	roles := q.seatRoles()
	if len(roles) == 0 {
		return p.PrimaryRole == "" && p.SecondaryRole == ""
	}
	isPick := func(role string) bool { return role == RoleFill || slices.Contains(roles, role) }
	return isPick(p.PrimaryRole) && (p.SecondaryRole == "" || isPick(p.SecondaryRole))
}

func (q *Queue) normalisePlayer(p *Player, limits Range) *Error {
	if p.MMR != nil && !limits.hasMMR(*p.MMR) {
		return limits.errMMR(*p.MMR).In("mmr")
	}
	if err := q.normaliseLatency(p, limits); err != nil {
		return err
	}
	if len(p.Roles) == 0 {
		p.Roles = nil
	}
	if err := q.normaliseRoles(p); err != nil {
		return err
	}
	if len(p.RoleMMR) == 0 {
		p.RoleMMR = nil
		return nil
	}
	return q.normaliseRoleMMR(p, limits).in("role_mmr")
}

func (q *Queue) normaliseLatency(p *Player, limits Range) (err *Error) {
	field := "latency_ms"
	switch {
	case len(q.Sites) > 0:
		p.Pings, p.LatencyMS, err = q.normalisePings(p.Pings)
		if err != nil {
			return err.In("pings")
		}
		field = "pings"
	case p.Pings != nil && p.LatencyMS == 0:
		return ErrInvalid.Errorf("this queue has no sites; give latency_ms").In("pings")
	case p.LatencyMS == NoLatency:
		return ErrInvalid.Errorf("is missing").In(field)
	default:
		p.Pings = nil
	}
	if !limits.hasLatency(p.LatencyMS) {
		return ErrInvalid.Errorf("%v is not from %v to %v", p.LatencyMS, limits.MinLatencyMS, limits.MaxLatencyMS).In(field)
	}
	return nil
}

func (r Range) hasMMR(mmr float64) bool { return mmr >= r.MinMMR && mmr <= r.MaxMMR }

func (r Range) hasLatency(ms float64) bool { return ms >= r.MinLatencyMS && ms <= r.MaxLatencyMS }

func (r Range) errMMR(mmr float64) *Error {
	return ErrInvalid.Errorf("%v is not from %v to %v", mmr, r.MinMMR, r.MaxMMR)
}

func inPlayer(i int, err *Error) *Error { return err.In(fmt.Sprintf("players[%d]", i)) }
