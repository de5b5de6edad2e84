package search

import (
	"slices"
	"unique"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

// details are what only some games know of a ticket.
type details struct {
	players []particulars
	pings   []ping // lowest first
	sites   siteSet
	// rated is set if a player has a rating by role.
	rated bool
}

// particulars are the details of one player.
type particulars struct {
	since    int64
	roleMMR  []float64 // by role, or nil
	tags     map[string]*tagged.Tag
	ruled    []*tagged.Tag // for each of the queue's constraints
	requires []requirement
	shuns    [2][]string // sorted ids: those they avoid, and those they met lately
	recent   []meeting   // under max_shared
	sides    SideHistory
}

const (
	avoided = iota
	metLately
)

type requirement struct {
	tag    string
	values []string // folded and sorted
}

var noParticulars, noTag = new(particulars), new(tagged.Tag)

func folded(values []string) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = domain.Fold(v)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func holds(sorted []string, value string) bool {
	_, found := slices.BinarySearch(sorted, value)
	return found
}

func (e *Entry) particulars(player int) *particulars {
	if e.more == nil || e.more.players == nil {
		return noParticulars
	}
	return &e.more.players[player]
}

// detail notes a player's particulars, if they have any.
func (g *game) detail(e *Entry, i int, standing *Standing) {
	t, q := &e.Ticket.TicketRequest, g.queue
	given := &t.Players[i]
	lists := len(q.Tags) + len(q.Constraints) + len(t.Tags) + len(t.Requires) + len(t.Avoid) +
		len(given.Tags) + len(given.Requires) + len(given.Avoid) + len(given.RoleMMR) + len(standing.Recent)
	if lists == 0 && standing.Sides.Last == "" && standing.Since.IsZero() {
		return
	}
	if e.more == nil {
		e.more = &details{players: make([]particulars, len(t.Players))}
	}
	p, resolved := &e.more.players[i], q.ResolvedPlayer(t, i)
	if p.sides = standing.Sides; !standing.Since.IsZero() {
		p.since = standing.Since.UnixNano()
		e.since = max(e.since, p.since)
	}
	if len(given.RoleMMR) > 0 {
		p.roleMMR, e.more.rated = slices.Repeat([]float64{*given.MMR}, len(g.roleNames)), true
		for role, name := range g.roleNames {
			if mmr, ok := given.RoleMMR[name]; ok {
				p.roleMMR[role] = mmr
			}
		}
	}
	p.noteTags(q, resolved)
	p.noteShunned(q, given.ID, resolved.Avoid, standing.Recent)
	e.picky = e.picky || len(p.requires)+len(p.shuns[avoided])+len(p.shuns[metLately])+len(p.recent) > 0
}

func (p *particulars) noteTags(q *domain.Queue, player domain.Player) {
	if len(player.Tags) > 0 {
		p.tags = make(map[string]*tagged.Tag, len(player.Tags))
	}
	for name, given := range player.Tags {
		p.tags[domain.Fold(name)] = tagged.NewTag(given.Values, given.Keys(), given.Number)
	}
	for _, c := range q.Constraints {
		_, name := c.Kind()
		p.ruled = append(p.ruled, p.tag(domain.Fold(name)))
	}
	for name, values := range player.Requires {
		p.requires = append(p.requires, requirement{domain.Fold(name), folded(values)})
	}
}

func (p *particulars) tag(name string) *tagged.Tag {
	if t := p.tags[name]; t != nil {
		return t
	}
	return noTag
}

func (p *particulars) noteShunned(q *domain.Queue, id string, avoid []string, recent []PastMatch) {
	p.shuns[avoided] = slices.Sorted(slices.Values(avoid))
	for _, past := range recent[:min(len(recent), q.Rematch.Last)] {
		if q.Rematch.MaxShared != nil {
			p.recent = append(p.recent, newMeeting(id, past))
		} else {
			p.shuns[metLately] = append(p.shuns[metLately], past.Opponents...)
		}
	}
	slices.Sort(p.shuns[metLately])
}

// detailTicket notes what follows from all of a ticket's players.
func (g *game) detailTicket(e *Entry) {
	if len(g.queue.Sites) > 0 {
		if e.more == nil {
			e.more = new(details)
		}
		g.notePings(e)
	}
	pool := ""
	for _, r := range g.rules {
		if r.pools {
			pool += e.more.players[0].ruled[r.constraint].Key + "\x01"
		}
	}
	if pool != "" {
		e.pool = unique.Make(pool)
	}
}

// rating is a player's MMR in a role.
func (e *Entry) rating(player, role int) float64 {
	if e.more != nil && e.more.rated && e.more.players[player].roleMMR != nil {
		return e.more.players[player].roleMMR[role]
	}
	return e.members[player].mmr
}
