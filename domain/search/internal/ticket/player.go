package ticket

import (
	"maps"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/expression"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/rating"
	"github.com/muster/muster/domain/search/internal/shape"
)

// A Player is one of an entry's.
type Player struct {
	MMR, Latency float64
	Picks        shape.Picks
	// Doubt is how unsure their rating is, where a newcomer's is 1.
	Doubt  float32
	Bonus  float32
	idHash uint32
	*Details
}

// Details are what only some games know of a player. Those who have none share an empty one.
type Details struct {
	// Since is when they joined the ticket, if that was after it was queued.
	Since int64
	// RoleMMR has their rating in each role, or is nil.
	RoleMMR  []float64
	Tags     []tagged.Tag
	Requires []Requirement
	Avoids   tagged.Set // ids
	Recent   []Meeting
	Sides    SideHistory
	// Chosen has what their last matches chose, newest first.
	Chosen []map[string]string
	// Range is their ticket's, or nil.
	Range *domain.MMRRange
	// Views has, for each of the queue's constraints that is an expression, what that sees of them.
	Views []expression.View
}

// A Requirement is the values of a tag of which everyone in a player's match must have one.
type Requirement struct {
	Tag    tagged.Name
	Values tagged.Set
}

// A Meeting is one of a player's recent matches, by the ids in it.
type Meeting struct{ Opponents, Everyone tagged.Set }

var (
	noDetails Details
	noTag     tagged.Tag
)

func newPlayer(q *domain.Queue, s *shape.Shape, t *domain.TicketRequest, i int, standing *Standing) Player {
	given := &t.Players[i]
	p := Player{
		MMR: *given.MMR, Latency: given.LatencyMS, Picks: picksOf(s, given), Doubt: doubt(q, standing),
		Bonus: float32(standing.Bonus), idHash: tagged.WordOf(given.ID).Hash, Details: &noDetails,
	}
	p.Picks.Protection = float32(standing.Protection)
	ticketLists := len(q.Tags) + len(q.Constraints) + len(t.Tags) + len(t.Requires) + len(t.Avoid)
	ownLists := len(given.Tags) + len(given.Requires) + len(given.Avoid) + len(given.RoleMMR) + len(standing.Recent)
	hasHistory := standing.Sides.Last != "" || !standing.Since.IsZero()
	if ticketLists+ownLists > 0 || t.MMRRange != nil || hasHistory {
		resolved := q.ResolvedPlayer(t, i)
		p.Details = detailsOf(q, s, resolved, standing)
		p.Range = t.MMRRange
		p.Views = viewsOf(q, t, &resolved)
	}
	return p
}

func picksOf(s *shape.Shape, given *domain.Player) shape.Picks {
	picks := shape.Picks{First: s.Named("")}
	if given.PrimaryRole != "" {
		picks.First |= s.Named(given.PrimaryRole)
	}
	for _, role := range given.Roles {
		picks.First |= s.Named(role)
	}
	if given.SecondaryRole != "" {
		picks.Second = s.Named(given.SecondaryRole)
	}
	return picks
}

func doubt(q *domain.Queue, s *Standing) float32 {
	newcomer := rating.Uncertainty(q, domain.Rating{})
	if newcomer == 0 {
		return 0
	}
	own := rating.Uncertainty(q, domain.Rating{Uncertainty: s.Uncertainty, Games: s.Games})
	return float32(min(own/newcomer, 2))
}

func detailsOf(q *domain.Queue, s *shape.Shape, given domain.Player, standing *Standing) *Details {
	d := &Details{Avoids: tagged.SetOf(given.Avoid), Sides: standing.Sides, Chosen: standing.Chosen}
	if !standing.Since.IsZero() {
		d.Since = standing.Since.UnixNano()
	}
	if len(given.RoleMMR) > 0 {
		for _, role := range s.RoleNames {
			d.RoleMMR = append(d.RoleMMR, given.MMRAs(role))
		}
	}
	d.Tags = make([]tagged.Tag, 0, len(given.Tags))
	for name, tag := range given.Tags {
		d.Tags = append(d.Tags, tagged.NewTag(name, tag.Values, tag.Keys(), tag.Number))
	}
	for _, name := range slices.Sorted(maps.Keys(given.Requires)) {
		d.Requires = append(d.Requires, Requirement{tagged.NameOf(name), tagged.SetOf(given.Requires[name])})
	}
	for _, past := range standing.Recent[:min(len(standing.Recent), q.Rematch.Last)] {
		everyone := slices.Concat(past.Allies, past.Opponents, []string{given.ID})
		d.Recent = append(d.Recent, Meeting{tagged.SetOf(past.Opponents), tagged.SetOf(everyone)})
	}
	return d
}

func (d *Details) shutsOut() bool {
	return d.Range != nil || len(d.Requires)+len(d.Avoids.Words)+len(d.Recent) > 0
}

// Accepts reports whether a rating is inside the range of the player's ticket.
func (d *Details) Accepts(mmr float64) bool {
	low, high := d.Range.Ends()
	return mmr >= low && mmr <= high
}

// Tag returns one of the player's tags by its name, or an empty one.
func (d *Details) Tag(name tagged.Name) *tagged.Tag {
	for i := range d.Tags {
		if d.Tags[i].Name == name {
			return &d.Tags[i]
		}
	}
	return &noTag
}

// MMRAs is the player's rating in a role.
func (p *Player) MMRAs(role uint8) float64 {
	if p.RoleMMR != nil {
		return p.RoleMMR[role]
	}
	return p.MMR
}

// ID returns that of one of the ticket's players.
func (e *Entry) ID(player int) tagged.Word {
	return tagged.Word{Hash: e.Players[player].idHash, Text: e.Ticket.Players[player].ID}
}
