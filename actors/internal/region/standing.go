package region

import (
	"slices"

	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// NoteLearned sets what the queue's pool has learned, for the tickets and matches from now on. Nil is nothing.
func (c *Core) NoteLearned(of func(pool string) *rating.Learned) { c.learned = of(c.rules.RatingPool) }

// nothingLearned is never changed.
var nothingLearned rating.Learned

func (c *Core) pool() *rating.Learned {
	if c.learned == nil {
		return &nothingLearned
	}
	return c.learned
}

// needsRating reports whether a player's stored rating bears on their ticket: for its MMR, or for its uncertainty.
func needsRating(p *domain.Player, q *domain.Queue) bool {
	model := q.Model()
	return p.MMR == nil || model == domain.RatingAdaptive || model == domain.RatingOpenSkill
}

// addStandings gives a ticket's players their standings, and those who give no MMR their stored ratings.
func (c *Core) addStandings(t *store.Ticket) {
	for i := range t.Players {
		if !needsRating(&t.Players[i], c.rules) {
			continue
		}
		standing := c.standingOf(&t.Players[i], len(t.Players))
		if standing == (store.Standing{}) {
			continue
		}
		if t.Standings == nil {
			t.Standings = make([]store.Standing, len(t.Players))
			t.Players = slices.Clone(t.Players) // the request may be tried again
		}
		t.Standings[i] = standing
		p := &t.Players[i]
		c.rules.FillMMR(p, func(role string) float64 {
			stored, _ := c.storedRating(p.ID, role)
			return c.inRange(stored.MMR)
		})
	}
}

// standingOf returns that of a player in a party of some size. An MMR that they give is taken as it is.
func (c *Core) standingOf(p *domain.Player, party int) store.Standing {
	stored, known := c.storedRating(p.ID, mainRole(p, c.rules))
	standing := store.Standing{Uncertainty: stored.Uncertainty, Games: stored.Games}
	if p.MMR == nil {
		standing.Rated = true
		standing.New = !known
		standing.Provisional = !known || ladder.Provisional(stored, c.rules.PlacementGames)
		standing.Bonus = c.pool().PartyBonus(c.rules, party)
	}
	return standing
}

// storedRating returns a player's in one role, or their plain one for the empty role, or else a newcomer's.
func (c *Core) storedRating(player, role string) (_ domain.Rating, known bool) {
	if stored, known := c.known.ratings[player].Of(c.rules.RatingPool, role); known {
		return stored, true
	}
	return c.pool().Newcomer(c.rules), false
}

// mainRole is the one whose rating says how well known a player is. It is empty unless ratings are by role.
func mainRole(p *domain.Player, q *domain.Queue) string {
	if q.RatingByRole {
		for _, role := range q.RoleNames() {
			if p.Fit(role) == domain.FitPrimary {
				return role
			}
		}
	}
	return ""
}

// heedsLadder reports whether the search is to shelter newcomers, and take parties at their learned strength.
func (c *Core) heedsLadder() bool {
	return c.rules.Search == domain.SearchCredit && c.rules.Rating != domain.RatingNone
}

// standingIn returns that of a seat's player on their ticket, which is nil if it was damaged.
func standingIn(t *store.Ticket, seat *domain.Seat) store.Standing {
	if t == nil || t.Standings == nil {
		return store.Standing{}
	}
	return t.Standings[playerIndex(&t.TicketRequest, seat.ID)]
}

// noteNewcomer lists a seat's player in its match, if their pool knew nothing of them.
func noteNewcomer(m *store.Match, t *store.Ticket, seat *domain.Seat) {
	if m.Pool != "" && standingIn(t, seat).New {
		m.Newcomers = append(slices.Clip(m.Newcomers), seat.ID)
	}
}

// playerOf is what a player brings to their seat.
func playerOf(t *store.Ticket, seat *domain.Seat) rating.Player {
	standing := standingIn(t, seat)
	brought := domain.Rating{MMR: seat.MMR, Uncertainty: standing.Uncertainty, Games: standing.Games}
	return rating.Player{ID: seat.ID, Rating: brought, Party: seat.Group(), New: standing.New}
}

// setChances gives each team its chance to win, given its players in order.
func (c *Core) setChances(teams []domain.Team, players []rating.Player) {
	sides := make([]rating.Team, len(teams))
	for i := range teams {
		size := len(teams[i].Players)
		sides[i] = rating.Team{Side: teams[i].Name, Players: players[:size]}
		players = players[size:]
	}
	for i, chance := range c.pool().Chances(c.rules, sides) {
		teams[i].WinChance = round(chance)
	}
	if len(teams) == 2 {
		teams[1].WinChance = round(1 - teams[0].WinChance) // so that they add up, once rounded
	}
}
