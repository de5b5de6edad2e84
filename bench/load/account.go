package load

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// A page is one of the service's lists.
type page struct {
	Tickets []domain.Ticket `json:"tickets"`
	Matches []domain.Match  `json:"matches"`
	Next    string          `json:"next"`
}

func (c *client) list(ctx context.Context, path, after string, read func(*page)) error {
	for more := true; more; more = after != "" {
		var p page
		if _, err := c.send(ctx, http.MethodGet, path+"?limit=1000&after="+url.QueryEscape(after), nil, &p); err != nil {
			return err
		}
		read(&p)
		after = p.Next
	}
	return nil
}

// An account says what became of a run's tickets.
type account struct {
	States map[domain.TicketState]int `json:"states"`
	// MatchedUnderLoad counts those that were matched before the load ended.
	MatchedUnderLoad int `json:"matched_under_load"`
}

// account reads tickets before matches, so that a matched ticket's match is sure to be listed.
func (c *crowd) account(
	ctx context.Context, service *client, loadEnded time.Time, rated map[string]bool,
) (account, error) {
	a := account{States: map[domain.TicketState]int{}}
	b := books{listed: map[string]string{}, seated: map[string]map[string]bool{}, unrated: maps.Clone(rated)}
	err := service.list(ctx, "/v1/tickets", c.prefix, func(p *page) {
		for _, t := range p.Tickets {
			if !strings.HasPrefix(t.ID, c.prefix) {
				continue
			}
			a.States[t.State]++
			b.listed[t.ID] = ""
			if t.State == domain.TicketMatched {
				b.listed[t.ID] = t.MatchID
				if t.EndedAt.Before(loadEnded) {
					a.MatchedUnderLoad++
				}
			}
		}
	})
	if err == nil {
		err = service.list(ctx, "/v1/matches", "", b.seat)
	}
	if err == nil {
		err = b.balance(c.statuses)
	}
	return a, err
}

// books hold what the service says, by ticket.
type books struct {
	listed map[string]string          // its match, if it is matched
	seated map[string]map[string]bool // the matches that seat it and are not aborted
	// unrated starts as the matches whose result was acknowledged, and loses those that have it.
	unrated map[string]bool
}

func (b books) seat(p *page) {
	for _, m := range p.Matches {
		if m.Result != nil {
			delete(b.unrated, m.ID)
		}
		for _, team := range m.Teams {
			for _, seat := range team.Players {
				if b.seated[seat.Ticket] == nil {
					b.seated[seat.Ticket] = map[string]bool{}
				}
				if m.State != domain.MatchAborted {
					b.seated[seat.Ticket][m.ID] = true
				}
			}
		}
	}
}

// balance holds the books to how each ticket was answered.
func (b books) balance(statuses map[string]int) error {
	for id := range b.unrated {
		return fmt.Errorf("the result of match %s was acknowledged, and is lost", id)
	}
	for id, status := range statuses {
		switch match, listed := b.listed[id]; {
		case !listed && status != http.StatusServiceUnavailable:
			return fmt.Errorf("ticket %s was acknowledged, and is lost", id)
		case match != "" && len(b.seated[id]) > 1:
			return fmt.Errorf("ticket %s is in %d matches", id, len(b.seated[id]))
		case match != "" && !b.seated[id][match]:
			return fmt.Errorf("ticket %s is matched, and has no seat in its match %s", id, match)
		}
	}
	return nil
}
