package simulator

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A ticket is what the model knows of one.
type ticket struct {
	id       string
	key      store.Key // of the region that last wrote it
	queues   []string  // nil unless it lists them
	state    domain.TicketState
	since    time.Time // when it came to that state, by the true time
	changed  time.Time // when its record last did, likewise
	revision int
	queuedAt time.Time
	match    string
	joining  bool
	// taken and cancelWanted change with no event.
	taken, cancelWanted bool
	mayJoin             bool
	// raced means that an erasure of one of its players came while it was live, so its match may rate them or not.
	raced bool
	// edited means that its body is no longer that of its create.
	edited bool

	players []string
	parties []string // every list of players that it has had
	// arrivals bounds when each player began to wait, and invited is when a change of party first named them.
	arrivals map[string]span
	invited  map[string]time.Time

	asked    map[domain.Reason]bool
	accepted map[acceptance]bool
	prompted time.Time // the deadline that its players were last shown
}

type span struct{ from, to time.Time }

type acceptance struct{ match, player string }

func idsOf(players []domain.Player) (ids []string) {
	for i := range players {
		ids = append(ids, players[i].ID)
	}
	return ids
}

func (t *ticket) invite(party []string, now time.Time) {
	for _, id := range party {
		t.invited[id] = cmp.Or(t.invited[id], now)
	}
}

// waiting reports whether it has been searching for long enough to have met anyone.
func (t *ticket) waiting(now time.Time) bool {
	return t.state == domain.TicketSearching && now.Sub(t.since) > pairingTakes/2
}

// ticketSteps has the states that may follow each. A matched ticket is told if its match is aborted.
var ticketSteps = map[domain.TicketState][]domain.TicketState{
	"": {domain.TicketSearching},
	domain.TicketSearching: {
		domain.TicketSearching, domain.TicketAccepting, domain.TicketPlacing,
		domain.TicketMatched, domain.TicketCancelled, domain.TicketTimedOut,
	},
	domain.TicketAccepting: {
		domain.TicketSearching, domain.TicketAccepting, domain.TicketPlacing,
		domain.TicketMatched, domain.TicketCancelled,
	},
	domain.TicketPlacing: {domain.TicketSearching, domain.TicketPlacing, domain.TicketMatched, domain.TicketCancelled},
	domain.TicketMatched: {domain.TicketMatched},
}

func (m *model) followTicket(r *store.Ticket) {
	t := m.tickets[r.ID]
	if t == nil {
		t = m.admit(r)
	}
	noGap.require(r.Revision == t.revision+1, "%s goes from revision %d to %d", t.id, t.revision, r.Revision)
	noGap.require(slices.Contains(ticketSteps[t.state], r.State), "%s goes from %q to %s", t.id, t.state, r.State)
	keepsWait.require(r.QueuedAt.Equal(t.queuedAt), "%s was queued at %v, and now at %v", t.id, t.queuedAt, r.QueuedAt)
	oneMatch.require(t.match == "" || r.MatchID == "" || r.MatchID == t.match,
		"%s goes from %s straight to %s", t.id, t.match, r.MatchID)
	kept.require(!t.cancelWanted || r.State != domain.TicketSearching,
		"%s searches again, though it was to be cancelled", t.id)
	if t.state == domain.TicketSearching && r.State == t.state {
		tooLateToJoin := r.LastAbort != nil && r.LastAbort.Reason == domain.ReasonOfferEnded
		lawful.require(len(t.invited) > 0 || tooLateToJoin, "%s has an event, and nothing has happened to it", t.id)
		t.edited = t.edited || len(t.invited) > 0
	}
	m.followQueues(t, r)
	m.setPlayers(t, r)
	for _, player := range r.Accepted {
		t.accepted[acceptance{r.MatchID, player}] = true
	}
	if r.State != t.state {
		m.move(t, r)
	}
	t.revision = r.Revision
	t.match = r.MatchID
	t.joining = r.Join != nil
	t.cancelWanted = r.CancelWanted
}

func (m *model) admit(r *store.Ticket) *ticket {
	m.checkRepeat(r)
	t := &ticket{
		id:       r.ID,
		key:      store.KeyOf(r.Queue, r.Region),
		queues:   r.Queues,
		queuedAt: r.QueuedAt,
		mayJoin:  r.JoinRunning == nil || *r.JoinRunning,
		arrivals: map[string]span{},
		invited:  map[string]time.Time{},
		asked:    map[domain.Reason]bool{},
		accepted: map[acceptance]bool{},
	}
	for _, id := range idsOf(r.Players) {
		t.arrivals[id] = span{r.QueuedAt, r.QueuedAt}
	}
	if r.FirstTicketID != "" {
		before := m.lines[r.FirstTicketID]
		m.seen["successor"]++
		aborted := m.matches[before.match]
		oneMatch.require(before.state == domain.TicketMatched && aborted.state == domain.MatchAborted,
			"%s succeeds %s, which is not in an aborted match", t.id, before.id)
		for _, id := range before.players {
			blameless := !slices.Contains(aborted.atFault, id) && !slices.Contains(aborted.left, id)
			lawful.require(blameless, "%s is queued again, who spoiled %s", id, aborted.id)
		}
		kept.require(slices.Equal(t.queues, before.queues), "%s is not in all the queues of %s", t.id, before.id)
		t.queuedAt = before.queuedAt
		t.arrivals = maps.Clone(before.arrivals)
	}
	m.tickets[t.id] = t
	m.lines[cmp.Or(r.FirstTicketID, t.id)] = t
	m.live = append(m.live, t)
	return t
}

func (m *model) setPlayers(t *ticket, r *store.Ticket) {
	players := idsOf(r.Players)
	if slices.Equal(players, t.players) {
		return
	}
	lawful.require(r.State == domain.TicketSearching, "the players of %s change while it is %s", t.id, r.State)
	for _, id := range t.players {
		delete(m.holder, id)
	}
	for _, id := range players {
		if other := m.holder[id]; other != nil {
			oneMatch.require(false, "%s is on %s and on %s", id, other.id, t.id)
		}
		m.holder[id] = t
		if slices.Contains(t.players, id) {
			continue
		}
		for _, queue := range r.QueueNames() {
			m.checkCooledDown(id, queue)
		}
		if t.players != nil {
			m.seen["newcomer"]++
			t.arrivals[id] = span{t.invited[id], m.now}
		}
	}
	t.players = players
	t.parties = append(t.parties, strings.Join(players, " "))
}

// move takes a ticket to another state, for which there must be a cause.
func (m *model) move(t *ticket, r *store.Ticket) {
	m.seen["ticket "+string(r.State)]++
	accepted := func(id string) bool { return t.accepted[acceptance{t.match, id}] }
	silent := slices.DeleteFunc(slices.Clone(t.players), accepted)
	switch r.State {
	case domain.TicketPlacing, domain.TicketMatched:
		// New rules may have done away with the ready check.
		lawful.require(t.state != domain.TicketAccepting || len(silent) == 0 || m.rulesMoved(dawn),
			"%s is %s, and %v never accepted", t.id, r.State, silent)
	case domain.TicketSearching:
		if t.joining {
			m.seen["joiner sent back: "+string(r.LastAbort.Reason)]++
		}
	case domain.TicketTimedOut:
		waited := r.EndedAt.Sub(t.queuedAt)
		for _, queue := range r.QueueNames() {
			overdue := waited >= timeouts[queue] || !m.steady && r.FirstTicketID != ""
			kept.require(overdue, "%s timed out of %s after %v", t.id, queue, waited)
		}
	case domain.TicketCancelled:
		m.seen["ticket cancelled "+string(r.Reason)]++
		kept.require(m.mayCancel(t, r.Reason), "%s was cancelled as %s, for no cause", t.id, r.Reason)
		if r.Reason == domain.ReasonNoAnswer {
			m.penalise(silent, t.key.Queue, r.EndedAt)
		} else if r.Reason == domain.ReasonDeclined && len(t.players) == 1 {
			m.penalise(t.players, t.key.Queue, r.EndedAt)
		} else if r.Reason == domain.ReasonRequested && t.state == domain.TicketAccepting {
			m.excuse(t, r.EndedAt)
		}
	}
	t.state = r.State
	t.since = m.now
	if t.state.Final() {
		m.live = slices.DeleteFunc(m.live, func(other *ticket) bool { return other == t })
		for _, id := range t.players {
			delete(m.holder, id)
		}
	}
	if t.state == domain.TicketMatched {
		m.checkSeated(t, m.matches[r.MatchID])
		for _, id := range t.players {
			m.matched[id] = t
		}
	}
}

func (m *model) mayCancel(t *ticket, reason domain.Reason) bool {
	switch reason {
	case domain.ReasonDeclined:
		return t.state == domain.TicketAccepting && (t.asked[reason] || t.asked[domain.ReasonRequested])
	case domain.ReasonNoAnswer:
		return t.state == domain.TicketAccepting
	case domain.ReasonDodged:
		return t.match != "" && m.matches[t.match].abortAsked
	case domain.ReasonRulesChanged, domain.ReasonQueueRemoved:
		return m.rulesMoved(dawn)
	}
	return t.asked[reason]
}

// checkHad is for an answer which says that a ticket has these players.
func (m *model) checkHad(id string, party []string) {
	t := m.tickets[id]
	kept.require(t != nil && slices.Contains(t.parties, strings.Join(party, " ")),
		"%s was acknowledged with %v, which is not stored", id, party)
}

func (m *model) checkTicketRow(id string) {
	r := row(m.store.Tickets, id)
	t := m.tickets[id]
	kept.require(r != nil, "%s is gone", id)
	noGap.require(t != nil, "%s has had no event", id)
	noGap.require(r.Revision == t.revision && r.State == t.state,
		"%s is %s at revision %d, and by its events %s at %d", id, r.State, r.Revision, t.state, t.revision)
}
