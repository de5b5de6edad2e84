//go:build unix && !race

package cluster_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// audit holds a drained load to the guarantees, and returns each breach.
func (l *load) audit() []string {
	events := l.journal()
	a := &auditor{states: map[string]domain.TicketState{}, live: map[string]string{}, seated: map[string]string{}, finished: map[string]bool{}, games: map[string]int{}}
	for i, e := range events {
		if e.ID != i+1 {
			a.breach("event %d came in place of %d", e.ID, i+1)
		}
		a.replay(e)
	}
	a.checkTickets(l)
	a.checkResults(l)
	a.checkSums(l, events)
	if player := unlinearizable(l.requests, events); player != "" {
		a.breach("the history of %s is not linearizable", player)
	}
	unknown := 0
	for _, r := range l.requests {
		if !definite(r.status) {
			unknown++
		}
	}
	l.Logf("%d requests, %d of them unanswered or 503; %d tickets, %d matches, %d joiners, %d events", len(l.requests), unknown, len(a.states), len(a.finished), a.joiners, len(events))
	return a.breaches
}

type auditor struct {
	breaches []string
	states   map[string]domain.TicketState
	live     map[string]string // each player's ticket
	seated   map[string]string // each ticket's match
	finished map[string]bool
	games    map[string]int // by player
	joiners  int
}

func (a *auditor) breach(format string, args ...any) {
	a.breaches = append(a.breaches, fmt.Sprintf(format, args...))
}

func (a *auditor) replay(e event) {
	if t := e.ticket; t.ID != "" {
		player, before := t.Players[0].ID, a.states[t.ID]
		switch a.states[t.ID] = t.State; {
		case before == t.State && !t.State.Final() && t.LastAbort != nil && a.finished[t.LastAbort.MatchID]: // a joiner lost to a result
		case before.Final() || before == t.State:
			a.breach("ticket %s was %s, and then %s", t.ID, before, t.State)
		case t.State.Final():
			delete(a.live, player)
		case a.live[player] != "":
			a.breach("%s has the live tickets %s and %s", player, a.live[player], t.ID)
		default:
			a.live[player] = t.ID
		}
		return
	}
	m := e.match
	for _, team := range m.Teams {
		if len(team.Players) > 2 || a.finished[m.ID] {
			a.breach("match %s has a team of %d, and had finished: %v", m.ID, len(team.Players), a.finished[m.ID])
		}
		for _, seat := range slices.Concat(team.Players, team.Left) {
			if other := a.seated[seat.Ticket]; other != "" && other != m.ID {
				a.breach("ticket %s is in the matches %s and %s", seat.Ticket, other, m.ID)
			}
			if a.seated[seat.Ticket] = m.ID; m.State == domain.MatchFinished {
				if a.games[seat.ID]++; !seat.JoinedAt.IsZero() {
					a.joiners++
				}
			}
		}
	}
	if m.State == domain.MatchFinished {
		a.finished[m.ID] = true
	}
}

// checkTickets looks for each acknowledged ticket in the events and in the list.
func (a *auditor) checkTickets(l *load) {
	listed := map[string]domain.TicketState{}
	for after := ""; ; {
		var page struct {
			Tickets []domain.Ticket
			Next    string
		}
		l.anyNode().insist("GET", "/v1/tickets?limit=1000&after="+after, "", &page)
		for _, t := range page.Tickets {
			listed[t.ID] = t.State
		}
		if after = page.Next; after == "" {
			break
		}
	}
	for _, r := range l.requests {
		acknowledged := r.status == http.StatusOK || r.status == http.StatusCreated
		if state := a.states[r.ticket]; state != listed[r.ticket] || (acknowledged || state != "") && !state.Final() {
			a.breach("ticket %s was answered %d, is %q by the events and %q by the list", r.ticket, r.status, state, listed[r.ticket])
		}
	}
}

func (a *auditor) checkResults(l *load) {
	for match, answers := range l.results {
		if !strings.HasPrefix(answers[0], "200 ") || answers[0] != answers[1] || !a.finished[match] {
			a.breach("the result of %s was answered %q", match, answers)
		}
	}
	for player, games := range a.games {
		var profile domain.Profile
		if l.anyNode().insist("GET", "/v1/players/"+player, "", &profile); profile.Ratings["duel"].Games != games {
			a.breach("%s played %d games, and is rated for %d", player, games, profile.Ratings["duel"].Games)
		}
	}
}
