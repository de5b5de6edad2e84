//go:build unix && !race

package cluster_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/muster/muster/domain"
)

// A player is the model: one live ticket at most, and those that ended, as " ID=STATE ".
type player struct{ live, ended string }

func (p player) stateOf(ticket string) string {
	if p.live == ticket {
		return "searching"
	}
	_, rest, _ := strings.Cut(p.ended, " "+ticket+"=")
	state, _, _ := strings.Cut(rest, " ")
	return state
}

// A step is an operation with its outcome. It says whether that is possible for a player, and what follows.
type step func(player) (possible bool, next player)

func creates(ticket string) step {
	return func(p player) (bool, player) { return p.live == "" && p.stateOf(ticket) == "", player{ticket, p.ended} }
}

func ends(ticket, state string) step {
	return func(p player) (bool, player) {
		return p.live == ticket, player{"", p.ended + " " + ticket + "=" + state + " "}
	}
}

func reads(ticket, state string) step {
	return func(p player) (bool, player) { return p.stateOf(ticket) == state, p }
}

func either(first, second step) step {
	return func(p player) (bool, player) {
		if possible, next := first(p); possible {
			return true, next
		}
		return second(p)
	}
}

func cancels(ticket string) step {
	return either(ends(ticket, "cancelled"), reads(ticket, "cancelled"))
}

// stepsOf says what a definite answer claims.
func stepsOf(r request) []step {
	switch {
	case r.status == http.StatusCreated:
		return []step{creates(r.ticket)}
	case r.status == http.StatusOK && r.method == "POST": // a node asked twice, and saw the ticket as it was by then
		return []step{creates(r.ticket), reads(r.ticket, r.answer.State)}
	case r.status == http.StatusOK && r.method == "DELETE":
		return []step{cancels(r.ticket)}
	case r.status == http.StatusOK:
		return []step{reads(r.ticket, r.answer.State)}
	case r.status == http.StatusNotFound:
		return []step{reads(r.ticket, "")}
	case r.answer.Code == "player_busy":
		return []step{reads(r.answer.Ticket, "searching")}
	case r.answer.Code == "already_matched":
		return []step{reads(r.ticket, "matched")}
	}
	return []step{func(p player) (bool, player) { return false, p }}
}

// unlinearizable returns a player whose history no single order explains, if there is one.
//
// Matching is an operation too, from when the ticket was sent until its event was
// seen. So is a request without an answer, if the events show that it took effect.
func unlinearizable(requests []request, events []event) string {
	seen := map[[2]string]time.Time{}
	for _, e := range events {
		seen[[2]string{e.ticket.ID, string(e.ticket.State)}] = e.seen
	}
	histories, start := map[string][]porcupine.Operation{}, time.Now()
	for _, r := range requests {
		add := func(s step, until time.Time) {
			if until.After(r.sent) {
				histories[r.player] = append(histories[r.player], porcupine.Operation{Input: s, Call: int64(r.sent.Sub(start)), Return: int64(until.Sub(start))})
			}
		}
		switch {
		case definite(r.status):
			for _, s := range stepsOf(r) {
				add(s, r.answered)
			}
		case r.method == "POST":
			add(creates(r.ticket), seen[[2]string{r.ticket, "searching"}])
		case r.method == "DELETE":
			add(cancels(r.ticket), seen[[2]string{r.ticket, "cancelled"}])
		}
		if r.method == "POST" {
			add(ends(r.ticket, "matched"), seen[[2]string{r.ticket, "matched"}])
		}
	}
	model := porcupine.Model{
		Init: func() any { return player{} },
		Step: func(state, input, _ any) (bool, any) { return input.(step)(state.(player)) },
	}
	for id, history := range histories {
		if !porcupine.CheckOperations(model, history) {
			return id
		}
	}
	return ""
}

func TestTheModelRefusesWhatOneMachineCouldNotDo(t *testing.T) {
	at := func(second int) time.Time { return time.Unix(int64(second), 0) }
	did := func(second int, method, ticket string, status int, state string) request {
		r := request{method: method, player: "p", ticket: ticket, sent: at(second), answered: at(second + 1), status: status}
		r.answer.State = state
		return r
	}
	created := did(0, "POST", "a", 201, "searching")
	matched := []event{{seen: at(9), ticket: domain.Ticket{TicketRequest: domain.TicketRequest{ID: "a"}, State: domain.TicketMatched}}}
	for name, c := range map[string]struct {
		then   request
		events []event
		fine   bool
	}{
		"a second ticket after a match": {did(2, "POST", "b", 201, "searching"), matched, true},
		"two live tickets":              {did(2, "POST", "b", 201, "searching"), nil, false},
		"a lost ticket":                 {did(2, "GET", "a", 404, ""), nil, false},
		"cancelled and matched":         {did(2, "DELETE", "a", 200, "cancelled"), matched, false},
		"a stale read":                  {did(10, "GET", "a", 200, "searching"), matched, false},
	} {
		if fine := unlinearizable([]request{created, c.then}, c.events) == ""; fine != c.fine {
			t.Errorf("%s: linearizable is %v", name, fine)
		}
	}
}
