package simulator

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// visit is one thing that a player or an operator does unprompted.
func (w *world) visit() {
	live := w.model.live
	switch n := w.rand.IntN(100); {
	case w.calm:
	case n < 82 || len(live) == 0:
		w.create()
	case n < 86:
		w.cancel(pick(w, live), domain.ReasonRequested, nil)
	case n < 95:
		w.changeParty(pick(w, live))
	case n < 97:
		w.erase(pick(w, w.players))
	default:
		w.setCooldown(pick(w, w.players))
	}
}

// someone is more often free than not.
func (w *world) someone() string {
	id := pick(w, w.players)
	for i := 0; i < 3 && w.model.holder[id] != nil; i++ {
		id = pick(w, w.players)
	}
	return id
}

// request returns one for a party as some node's rules take it in each of its queues, if they do.
func (w *world) request(
	r domain.TicketRequest, party []string,
) (_ *region.Create, others []domain.TicketRequest, valid bool) {
	rules := pick(w, w.nodes).rules
	var games []*game
	for _, queue := range r.QueueNames() {
		games = append(games, w.gameOf(store.Key{Queue: queue}))
	}
	for _, id := range party {
		r.Players = append(r.Players, w.player(id, games))
	}
	r, others, err := rules.NormaliseEach(r)
	return &region.Create{Request: r, Under: rules.Queues[r.Queue]}, others, err == nil
}

func (w *world) create() {
	key := pick(w, w.keys())
	party := []string{w.someone()}
	for len(party) < w.gameOf(key).party && w.chance(0.3) {
		party = append(party, w.someone())
	}
	m, others, valid := w.request(blankRequest(w.newID('c'), key, w.otherQueues(key), w.chance(0.9)), party)
	if !valid {
		return
	}
	m.Unnamed = w.chance(0.2)
	w.assess(others, false, func(assessed []region.Assessment, refusal *domain.Error) {
		m.Others, m.Refusal = assessed, refusal
		w.sendCreate(key, m, party)
		if m.Unnamed { // its answer is lost, and the service names the repeat anew
			again := *m
			again.Request.ID = w.newID('c')
			w.model.repeats[again.Request.ID] = repeat{m.Request.ID, w.now}
			w.after(w.upTo(8*time.Second), func() { w.sendCreate(key, &again, party) })
		}
	})
}

func (w *world) sendCreate(key store.Key, m *region.Create, party []string) {
	if w.calm {
		return
	}
	sent := w.now
	made := false
	ask(w, key, m, func(reply region.Created, err error) {
		repeatable.require(!errors.Is(err, domain.ErrTicketConflict) || w.model.rulesMoved(sent),
			"%s conflicts with itself", m.Request.ID)
		repeatable.require(!made || !reply.New, "%s was created twice", m.Request.ID)
		if err != nil {
			return
		}
		made = made || reply.New
		w.model.checkHad(reply.Ticket.ID, party)
		if reply.Ticket.ID != m.Request.ID {
			repeatable.require(m.Unnamed, "%s was answered with %s", m.Request.ID, reply.Ticket.ID)
			w.model.seen["repeat with no id: "+string(reply.Ticket.State)]++
		}
	}, nil)
}

func (w *world) cancel(t *ticket, reason domain.Reason, then func()) {
	t.asked[reason] = true
	ask(w, t.key, &region.Cancel{Ticket: t.id, Reason: reason}, func(_ *domain.Ticket, err error) {
		kept.require(err != nil || t.state.Final(), "%s was cancelled, and is %s", t.id, t.state)
	}, then)
}

func (w *world) changeParty(t *ticket) {
	party := slices.DeleteFunc(slices.Clone(t.players), func(string) bool { return w.chance(0.3) })
	if len(party) == 0 || len(party) < w.gameOf(t.key).party && w.chance(0.7) {
		party = append(party, w.someone())
	}
	key := t.key
	create, others, valid := w.request(blankRequest(t.id, key, t.otherQueues(), t.mayJoin), party)
	if !valid {
		return
	}
	t.invite(party, w.now)
	w.assess(others, true, func(assessed []region.Assessment, refusal *domain.Error) {
		if refusal != nil {
			return
		}
		m := &region.SetPlayers{Ticket: t.id, Players: create.Request.Players, Others: assessed}
		ask(w, key, m, func(_ *domain.Ticket, err error) {
			if err == nil {
				w.model.checkHad(t.id, party)
			}
		}, nil)
	})
}

// answer is a player's in a ready check, if they give one.
func (w *world) answer(t *ticket, player, match string) {
	const fickle = 0.03
	m := &region.Answer{Ticket: t.id, Player: player, Match: match, Accept: w.calm || !w.chance(fickle)}
	if !w.calm && w.chance(fickle) {
		return
	} else if !m.Accept {
		t.asked[domain.ReasonDeclined] = true
	}
	ask(w, t.key, m, func(_ *domain.Ticket, err error) {
		kept.require(err != nil || !m.Accept || t.accepted[acceptance{match, player}],
			"%s accepted %s, which is not stored", player, match)
		kept.require(err != nil || m.Accept || t.state.Final(), "%s declined %s, and %s is %s", player, match, t.id, t.state)
	}, nil)
}

// erase takes the engine's two steps: it ends the player's ticket, and then has them forgotten.
func (w *world) erase(player string) {
	forget := func() {
		m := &rater.Erase{Player: player}
		if p := row(w.store.Players, player); p != nil {
			m.Met = p.Met()
		}
		before := w.model.erasures[player]
		ask(w, store.RatingActor, m, func(_ call.Done, err error) {
			kept.require(err != nil || w.model.erasures[player] > before, "%s was erased, which is not stored", player)
		}, nil)
	}
	if t := w.model.holder[player]; t != nil {
		w.cancel(t, domain.ReasonPlayerErased, forget)
	} else {
		forget()
	}
}

// setCooldown sets or lifts one as the engine does: from any node, and under no fence. Then it ends their ticket.
func (w *world) setCooldown(player string) {
	n := pick(w, w.nodes)
	w.spawn(func() {
		stored, err := n.disk().Players(context.Background(), player)
		if err != nil {
			return
		}
		p := store.Revise(stored[0], player, n.clock())
		p.Cooldown = (store.Cooldown{})
		if w.chance(0.7) {
			p.PenalisedUntil = n.clock().Add(w.upTo(15 * time.Second))
		}
		err = n.disk().Commit(context.Background(), &store.Batch{At: n.clock(), Players: []*store.Player{p}})
		if t := w.model.holder[player]; err == nil && t != nil && !p.PenalisedUntil.IsZero() {
			w.cancel(t, domain.ReasonPenalised, nil)
		}
	})
}

// react has players and game servers answer a change that was stored.
func (w *world) react(c store.Change) {
	if c.Match != nil {
		if c.Match.State == domain.MatchReady && !c.Updated {
			w.play(w.model.matches[c.Match.ID])
		}
		return
	}
	record := c.Ticket
	t := w.model.tickets[c.Ticket.ID]
	if record.State == domain.TicketAccepting && !t.prompted.Equal(record.AcceptBy) {
		t.prompted = record.AcceptBy
		for _, player := range t.players {
			w.after(w.upTo(1500*time.Millisecond), func() { w.answer(t, player, record.MatchID) })
		}
	}
	switch {
	case w.calm:
	case record.Join != nil && w.chance(0.2): // a race with the join
		w.after(w.upTo(time.Second), func() { pick(w, serverMoves)(w, w.model.matches[record.MatchID]) })
	case record.State == domain.TicketPlacing && w.chance(0.02),
		record.State == domain.TicketAccepting && w.chance(0.003):
		w.cancel(t, domain.ReasonRequested, nil)
	case record.MatchID != "" && !record.State.Final() && w.chance(0.002):
		w.abort(w.model.matches[record.MatchID])
	}
}
