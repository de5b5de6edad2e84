package draft

import (
	"slices"

	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Seat is a role in a team, and whoever has it.
type Seat struct {
	Holder
	Role, Team uint8
}

// A Holder is the player in a seat. The zero holder is nobody.
type Holder struct {
	Entry  *ticket.Entry
	Player *ticket.Player
	// MMR is their rating in the seat's role, and Latency their own latency or ping to the site.
	MMR, Latency float64
	// Lag is their ticket's: see [Candidate].
	Lag float64
	// Candidate is their ticket's place in the draft's list, or pinned.
	Candidate int32
	Index     uint8 // in their ticket
	Size      uint8 // of their ticket
}

// pinned is the Candidate of a player who keeps their seat in a match that exists already.
const pinned = -1

// Taken reports whether there is somebody.
func (h *Holder) Taken() bool { return h.Entry != nil }

// MayMove reports whether there is somebody who is not pinned.
func (h *Holder) MayMove() bool { return h.Entry != nil && h.Candidate != pinned }

// MovesAlone reports whether there is a solo who is not pinned.
func (h *Holder) MovesAlone() bool { return h.Size == 1 && h.Candidate != pinned }

// ID returns the player's.
func (h *Holder) ID() tagged.Word { return h.Entry.ID(int(h.Index)) }

// holderOf returns one of a ticket's players, at a site and in no seat.
func holderOf(e *ticket.Entry, player int, site ticket.Site) Holder {
	p := &e.Players[player]
	h := Holder{Entry: e, Player: p, MMR: p.MMR, Latency: p.Latency, Index: uint8(player), Size: uint8(e.Size())}
	switch {
	case site.Bit == 0:
	case e.Size() == 1:
		h.Latency = e.PingTo(site)
	default:
		h.Latency = e.Ticket.Players[player].Pings[site.Name]
	}
	return h
}

func (d *Draft) holder(candidate, player int) Holder {
	h := holderOf(d.Candidates[candidate].Entry, player, d.Site)
	h.Candidate, h.Lag = int32(candidate), d.Candidates[candidate].Lag
	return h
}

// A change is who had a seat before.
type change struct {
	was  Holder
	seat int
}

// put is the one way in which a seat changes hands.
func (d *Draft) put(seat int, h Holder) {
	d.log = append(d.log, change{d.Seats[seat].Holder, seat})
	d.set(seat, h)
}

func (d *Draft) set(seat int, h Holder) {
	s := &d.Seats[seat]
	d.count(s, -1)
	s.Holder = h
	d.count(s, 1)
	d.teamStamps[s.Team]++
	chair := &d.chairs[seat]
	chair.Taken, chair.Pinned = h.Taken(), h.Candidate == pinned
	if h.Taken() {
		chair.Picks = h.Player.Picks
		s.MMR = h.Player.MMRAs(s.Role)
	}
}

func (d *Draft) count(s *Seat, by int) {
	if !s.Taken() {
		return
	}
	d.Players += by
	d.Free[s.Team] -= by
	d.Open[s.Role] -= by
	if s.Candidate != pinned {
		d.seated[s.Candidate] += uint8(by)
	}
	if s.Entry.Personal() {
		d.personal += by
	}
}

// A Mark is a moment that a draft can go back to.
type Mark struct {
	changes int
	roster  uint64
}

// Mark returns the present moment.
func (d *Draft) Mark() Mark { return Mark{len(d.log), d.rosterStamp} }

// Undo goes back to a mark.
func (d *Draft) Undo(to Mark) {
	for _, c := range slices.Backward(d.log[to.changes:]) {
		d.set(c.seat, c.was)
	}
	d.log = d.log[:to.changes]
	if d.rosterStamp != to.roster {
		d.rosterStamp++
	}
}

// Commit forgets every mark.
func (d *Draft) Commit() { d.log = d.log[:0] }

// Pin gives a player of a match that exists already their seat, and reports whether the shape has it.
func (d *Draft) Pin(e *ticket.Entry, player, team int, role string) bool {
	if team >= len(d.Shape.Teams) {
		return false
	}
	at := slices.IndexFunc(d.Team(team), func(s Seat) bool { return !s.Taken() && d.Shape.RoleNames[s.Role] == role })
	if at < 0 {
		return false
	}
	h := holderOf(e, player, ticket.Site{})
	h.Candidate = pinned
	if d.Site.Bit == 0 {
		h.Lag = e.Latency
	} else {
		h.Latency = e.Ticket.Players[player].Pings[d.Site.Name]
	}
	d.set(d.Shape.Teams[team].First+at, h)
	d.rosterStamp++
	return true
}

// Add seats a candidate in a team that has room, in the roles that cost the team least.
func (d *Draft) Add(candidate, team int) {
	for player := range int(d.Candidates[candidate].Size) {
		d.assign(d.holder(candidate, player), team)
	}
	d.rosterStamp++
}

// Seating a player costs seatingSteps, and a search for a chain searchSteps for each seat of the team.
const seatingSteps, searchSteps = 8, 4

// assign seats a player in a team, and moves their teammates as the assignment says.
func (d *Draft) assign(h Holder, team int) {
	t := &d.Shape.Teams[team]
	chain := d.Market.Assign(d.chairs[t.First:t.First+t.Size], h.Player.Picks)
	d.steps.Spend(seatingSteps + t.Size)
	if chain.Searched() {
		d.steps.Spend(searchSteps * t.Size)
	}
	for _, chair := range chain.Chairs() {
		seat := t.First + int(chair)
		displaced := d.Seats[seat].Holder
		d.put(seat, h)
		h = displaced
	}
}

// OpenRoles returns those of a team's open seats.
func (d *Draft) OpenRoles(team int) (open shape.Roles) {
	t, left := &d.Shape.Teams[team], d.Free[team]
	for seat := t.First + t.Size - 1; left > 0 && open != t.Roles; seat-- { // teams fill from the front
		if chair := &d.chairs[seat]; !chair.Taken {
			open |= 1 << chair.Role
			left--
		}
	}
	return open
}

// Remove opens the seats that a candidate has in a team.
func (d *Draft) Remove(candidate, team int) {
	t := &d.Shape.Teams[team]
	for seat := t.First; seat < t.First+t.Size; seat++ {
		if s := &d.Seats[seat]; s.Taken() && int(s.Candidate) == candidate {
			d.put(seat, Holder{})
		}
	}
	d.rosterStamp++
}

// Give hands a seat to one of a candidate's players. It must be open, or a solo's, who leaves.
func (d *Draft) Give(seat, candidate, player int) {
	d.put(seat, d.holder(candidate, player))
	d.rosterStamp++
}

// Swap exchanges the players of two seats.
func (d *Draft) Swap(a, b int) {
	first := d.Seats[a].Holder
	d.put(a, d.Seats[b].Holder)
	d.put(b, first)
}

// Reseat deals the same players out again: each in turn to the team that goes with them, in the cheapest role.
func (d *Draft) Reseat(players []Seat) {
	for seat := range d.Seats {
		d.put(seat, Holder{})
	}
	for i := range players {
		d.assign(players[i].Holder, int(players[i].Team))
	}
}
