package region

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
)

// Placed is the outcome of one try at a placement.
type Placed struct {
	call.Returns[call.Done]
	ID     string
	Server domain.Server
	// Failure is the cause, if there is no server. If it is Final, no more tries follow.
	Failure string
	Final   bool
}

// tries is how a placement has gone under this core.
type tries struct {
	since   time.Time
	failure string // the latest
}

// placement begins the tries.
func (c *Core) placement(f *forming) domain.Placement {
	f.tries = tries{since: c.now}
	if f.into == nil {
		return domain.Placement{ID: f.id, Match: f.record.Match}
	}
	m, _ := c.joined(f)
	return domain.Placement{ID: f.id, Match: m.Match, Joining: f.joining(), Handle: m.ServerHandle}
}

func (m *Placed) step(c *Core) (call.Reply, error) {
	f := c.forming[m.ID]
	switch {
	case f == nil || f.record.State != domain.MatchPlacing:
	case f.into != nil:
		c.placedJoin(f, m)
	case m.Failure == "":
		c.served(f)
		c.start(f, m.Server)
	default:
		f.tries.failure = m.Failure
		failing := c.failed(f.record.Site, m.Failure, 1)
		if m.Final || failing && c.hasOtherSite(f) {
			c.giveUp(f)
		}
	}
	return call.Done{}, nil
}

// placedJoin counts for no site. What a running server answers says nothing of whether a new one can be had.
func (c *Core) placedJoin(f *forming, m *Placed) {
	if m.Failure == "" {
		c.start(f, m.Server)
		return
	}
	if m.Final {
		c.giveUp(f)
		c.withdraw(f.into.record)
	}
}

// giveUp aborts a match that found no server, and forms none at its site for a while.
func (c *Core) giveUp(f *forming) {
	if f.into != nil {
		f.into.resting = c.now.Add(restAfterRefusal)
	} else {
		c.pauseSite(f.record.Site)
	}
	c.abort(f, domain.ReasonPlacementFailed, only(nil, ""))
}

// hasOtherSite reports whether all of a match's tickets could play at a site where placement is not failing.
func (c *Core) hasOtherSite(f *forming) bool {
	if f.record.Given {
		return false
	}
	for site := range f.tickets[0].record.Players[0].Pings {
		closed := func(t *ticket) bool {
			ping, ok := t.record.Ping(site)
			return !ok || ping > c.rules.MaxPing.Final()
		}
		if !c.sites.failing(site) && !slices.ContainsFunc(f.tickets, closed) {
			return true
		}
	}
	return false
}
