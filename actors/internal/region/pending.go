package region

import (
	"time"

	"github.com/muster/muster/domain"
)

// pending sums up the players who have a match, and cannot play it yet.
type pending struct {
	accepting, placing int
	placingAt          map[string]int // by site
	longestPlacing     time.Duration
}

func (c *Core) pending() (p pending) {
	for _, f := range c.forming {
		players := f.players()
		if f.record.State == domain.MatchAccepting {
			p.accepting += players
			continue
		}
		if p.placingAt == nil {
			p.placingAt = map[string]int{}
		}
		p.placing += players
		p.placingAt[f.record.Site] += players
		began := f.record.PlaceBy.Add(-c.setup.PlacementTimeout)
		p.longestPlacing = max(p.longestPlacing, c.now.Sub(began))
	}
	return p
}

// players counts those of a new match, who have no tickets if it was given, or else the joiners.
func (f *forming) players() (players int) {
	if f.into != nil {
		return len(f.joining())
	}
	for i := range f.record.Teams {
		players += len(f.record.Teams[i].Players)
	}
	return players
}
