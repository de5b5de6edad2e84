package simulator

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	// A caller sends a request so many times, so far apart, until it hears an answer.
	maxTries   = 4
	tryTimeout = 2 * time.Second
	// latest is the most that a message is held up.
	latest = 8 * time.Second
)

// carry takes a message somewhere: mostly once and soon, but maybe late, twice or never.
func (w *world) carry(arrive func()) {
	if w.strikes(LostMessage) {
		return
	}
	delay := w.upTo(5 * time.Millisecond)
	if w.strikes(LateMessage) {
		delay = w.upTo(latest)
	}
	w.after(delay, arrive)
	if w.strikes(RepeatedMessage) {
		w.after(w.upTo(pick(w, []time.Duration{5 * time.Millisecond, latest})), arrive)
	}
}

// ask sends a request to the owner of a key, and again while its outcome is unknown. Check sees every
// reply and refusal as it is given, heard or not. Then, which may be nil, follows the first that is heard.
func ask[R any](w *world, key store.Key, m call.Request[R], check func(R, error), then func()) {
	heard := false
	hear := func() {
		if !heard && then != nil {
			then()
		}
		heard = true
	}
	var try func(left int)
	try = func(left int) {
		if heard || left == 0 {
			return
		}
		w.send(key, m, func(reply call.Reply, err error) {
			if _, refused := errors.AsType[*domain.Error](err); err == nil || refused {
				typed, _ := reply.(R) // zero after a refusal
				check(typed, err)
				w.carry(hear)
			}
		})
		w.after(tryTimeout, func() { try(left - 1) })
	}
	try(maxTries)
}

// send picks the node at once, so a message that is late may reach an owner that has been replaced.
func (w *world) send(key store.Key, m call.Message, answer func(call.Reply, error)) {
	to := w.owners[key]
	if w.chance(0.3) {
		m = overTheWire(m)
	}
	w.carry(func() {
		n := w.nodes[to]
		n.deliver(key, letter{m, func(reply call.Reply, err error) {
			if !n.dead {
				w.logMessage(n, m, err)
				answer(reply, err)
			}
		}})
	})
}

// overTheWire returns a message as another node would get it.
func overTheWire(m call.Message) call.Message {
	text, err := json.Marshal(m)
	if err == nil {
		m, err = call.Read(call.NameOf(m), text)
	}
	if err != nil {
		panic(err)
	}
	return m
}
