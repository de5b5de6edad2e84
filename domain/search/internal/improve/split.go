package improve

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/shape"
)

// exactSeats is the most seats that are split into teams in the best possible way.
const exactSeats = 16

// A splitter tries every way to deal a draft's tickets to its teams, by branch and bound. The teams keep their sizes.
type splitter struct {
	*Improver
	// players has them strongest first, so that those who fit any role take the same ones in each team.
	players []draft.Seat
	parts   []part
	sizes   []int // of the teams
	// roleSeats counts each team's, a byte a role.
	roleSeats []uint64
	dealt     []uint32 // the parts of each team so far, as bits
	// These are lower bounds on any split's score: on its roles, and on the part that is neither those nor gaps.
	leastRoles, fixed float64
	chairs            []shape.Chair
	judge             judge
}

// A judge is shown each split that may beat the score, once the draft has it.
type judge interface {
	keep(since draft.Mark) bool
}

// A part is one ticket of the draft.
type part struct {
	candidate int32
	load
}

// A load sums some players.
type load struct {
	players int
	// weakest and strongest are over the roles that they might play.
	weakest, strongest, latency float64
	// firstPicks counts, a byte a role, those who have only that first pick.
	firstPicks uint64
}

func (l load) plus(other *load) load {
	return load{
		l.players + other.players, l.weakest + other.weakest, l.strongest + other.strongest,
		l.latency + other.latency, l.firstPicks + other.firstPicks,
	}
}

func (l load) minus(other *load) load {
	return load{
		l.players - other.players, l.weakest - other.weakest, l.strongest - other.strongest,
		l.latency - other.latency, l.firstPicks - other.firstPicks,
	}
}

// An outlook is what the teams that have been dealt say of a split's score.
type outlook struct {
	weakest, strongest, latencies price.Extent // of the teams' means
	offRole                       int          // players who cannot have their first pick
}

func (o outlook) with(team *load) outlook {
	share := 1 / float64(team.players)
	o.weakest.Add(team.weakest * share)
	o.strongest.Add(team.strongest * share)
	o.latencies.Add(team.latency * share)
	return o
}

// split leaves the draft with the best one.
func (s *splitter) split() {
	if len(s.shape.Teams) == 1 {
		return
	}
	s.judge = s.Improver
	if ratedByRole(s.draft) {
		s.judge = roleJudge{s.Improver}
	}
	s.dealAll(s.takeApart())
}

func (s *splitter) dealAll(all load) {
	s.dealt = append(s.dealt[:0], make([]uint32, len(s.sizes))...)
	s.deal(0, 1<<len(s.parts)-1, all, outlook{price.NoExtent, price.NoExtent, price.NoExtent, 0})
}

// takeApart lists the draft's players and tickets, and returns the load of all.
func (s *splitter) takeApart() (all load) {
	d := s.draft
	s.players, s.parts, s.sizes, s.roleSeats = s.players[:0], s.parts[:0], s.sizes[:0], s.roleSeats[:0]
	for i := range d.Seats {
		if d.Seats[i].Taken() {
			s.players = append(s.players, d.Seats[i])
		}
	}
	slices.SortStableFunc(s.players, func(a, b draft.Seat) int { return cmp.Compare(b.Player.MMR, a.Player.MMR) })
	var parties shape.Sizes
	for i := range s.players {
		seat := &s.players[i]
		at := s.partOf(seat)
		if at < 0 {
			at = len(s.parts)
			s.parts = append(s.parts, part{candidate: seat.Candidate})
			parties[seat.Size]++
		}
		own := s.loadOf(seat)
		s.parts[at].load = s.parts[at].plus(&own)
		all = all.plus(&own)
	}
	for team, free := range d.Free {
		s.sizes = append(s.sizes, s.shape.Teams[team].Size-free)
		s.roleSeats = append(s.roleSeats, 0)
		for _, role := range s.shape.Teams[team].SeatRoles {
			s.roleSeats[team] += 1 << (8 * role)
		}
	}
	s.leastRoles, s.fixed = s.rolesWithoutTeams(), s.score.Fixed
	if d.Players == s.shape.Seats {
		s.fixed += s.price.Parties(s.shape.LeastUnevenness(&parties), 0)
	}
	return all
}

// rolesWithoutTeams is the least that the roles would cost if anybody could take any seat of the match.
func (s *splitter) rolesWithoutTeams() (cost float64) {
	if s.score.Roles == 0 {
		return 0
	}
	s.chairs = s.chairs[:0]
	for i := range s.draft.Seats {
		s.chairs = append(s.chairs, shape.Chair{Role: s.draft.Seats[i].Role})
	}
	for i := range s.players {
		picks := s.players[i].Player.Picks
		chain := s.draft.Market.Assign(s.chairs, picks)
		chain.Seat(s.chairs, picks)
		cost += chain.Cost
	}
	return cost
}

func (s *splitter) partOf(seat *draft.Seat) int {
	return slices.IndexFunc(s.parts, func(p part) bool { return p.candidate == seat.Candidate })
}

func (s *splitter) loadOf(seat *draft.Seat) load {
	p := seat.Player
	ratings := price.NoExtent
	ratings.Add(seat.MMR)
	for role := uint8(0); int(role) < len(p.RoleMMR); role++ {
		if s.price.Roles.Allowed(p.Picks).Has(role) {
			ratings.Add(p.RoleMMR[role])
		}
	}
	bonus := float64(p.Bonus)
	l := load{players: 1, weakest: ratings.Low + bonus, strongest: ratings.High + bonus, latency: seat.Latency}
	if p.Picks.First.Single() {
		l.firstPicks = 1 << (8 * p.Picks.First.First())
	}
	return l
}

// promising reports whether a split with an outlook may beat the best so far.
func (s *splitter) promising(o *outlook) bool {
	least := s.fixed + max(s.leastRoles, s.price.OffRole*float64(o.offRole)) + s.price.LatencyGap(o.latencies.Width())
	if gap := o.weakest.High - o.strongest.Low; gap > 0 {
		least += s.price.PerGap * gap
	}
	const rounding = 1e-6
	return least < s.score.Net-rounding
}

// offRole counts the players of a load who cannot have their first pick in a team. It takes all roles at once:
// a byte keeps its top bit, and its excess below that, unless its count is under the team's seats.
func (s *splitter) offRole(l *load, team int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	counts := l.firstPicks + tops - s.roleSeats[team]
	isOver := (counts & tops) >> 7
	excess := counts & (isOver * 0x7f)
	return int((excess * ones) >> 56) // the top byte has the sum of all eight
}

// A hand is one team in the course of a deal.
type hand struct {
	team int
	// rest has the parts that it and the later teams share, and restLoad their load.
	rest     uint32
	restLoad load
	outlook
	// symmetric is set if the later teams are its twins, so that it may as well be the one with the first part.
	symmetric bool
}

// deal gives some of the rest of the parts to a team, and goes on with the next.
func (s *splitter) deal(team int, rest uint32, restLoad load, o outlook) {
	switch {
	case team == len(s.sizes):
		s.tryDealt()
	case s.sizes[team] == 0:
		s.deal(team+1, rest, restLoad, o)
	case s.sizes[team] == restLoad.players:
		s.finish(&hand{team: team, rest: rest, restLoad: restLoad, outlook: o}, rest, restLoad)
	default:
		h := hand{team, rest, restLoad, o, true}
		for later := team + 1; later < len(s.sizes); later++ {
			twin := s.rules.Twins[later] == s.rules.Twins[team] && s.sizes[later] == s.sizes[team]
			h.symmetric = h.symmetric && (twin || s.sizes[later] == 0)
		}
		s.choose(&h, rest, 0, load{})
	}
}

// choose adds each of some parts in turn to those that a team has chosen.
func (s *splitter) choose(h *hand, from, chosen uint32, held load) {
	for ; from != 0 && !s.steps.Out(); from &= from - 1 {
		i := bits.TrailingZeros32(from)
		more := held.plus(&s.parts[i].load)
		s.steps.Spend(2)
		switch {
		case more.players == s.sizes[h.team]:
			s.finish(h, chosen|1<<i, more)
		case more.players < s.sizes[h.team] && s.rolesPromising(h, &more):
			s.choose(h, from&(from-1), chosen|1<<i, more)
		}
		if h.symmetric && chosen == 0 {
			return
		}
	}
}

func (s *splitter) rolesPromising(h *hand, held *load) bool {
	offRole := s.offRole(held, h.team)
	return offRole == 0 || s.fixed+s.price.OffRole*float64(h.offRole+offRole) < s.score.Net
}

// finish goes on from a team that is full.
func (s *splitter) finish(h *hand, chosen uint32, held load) {
	o := h.with(&held)
	o.offRole += s.offRole(&held, h.team)
	restLoad := h.restLoad.minus(&held)
	withRest := o
	if restLoad.players > 0 {
		withRest = o.with(&restLoad) // some later team is at least as far out as their mean
	}
	if s.promising(&withRest) {
		s.dealt[h.team] = chosen
		s.deal(h.team+1, h.rest&^chosen, restLoad, o)
	}
}

// tryDealt seats the split that has been dealt, and keeps it if it is the best so far.
func (s *splitter) tryDealt() {
	for i := range s.players {
		part := uint32(1) << s.partOf(&s.players[i])
		s.players[i].Team = uint8(slices.IndexFunc(s.dealt, func(parts uint32) bool { return parts&part != 0 }))
	}
	mark := s.draft.Mark()
	s.draft.Reseat(s.players)
	s.judge.keep(mark)
}
