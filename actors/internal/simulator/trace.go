package simulator

import (
	"encoding/json"
	"fmt"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
)

func (w *world) log(format string, args ...any) {
	if w.trace != nil {
		seconds := w.now.Sub(dawn).Seconds()
		_, _ = fmt.Fprintf(w.trace, "%9.4f %s\n", seconds, fmt.Sprintf(format, args...)) // a run is the same without it
	}
}

func (w *world) logMessage(n *node, m call.Message, err error) {
	if w.trace != nil {
		text, _ := json.Marshal(m) // a message is plain data
		w.log("%s answers %T %s: %v", n.name, m, text, err)
	}
}

func (w *world) logChange(c store.Change) {
	t, m := c.Ticket, c.Match
	switch {
	case w.trace == nil:
	case t != nil:
		w.log("ticket %s %s %s %v %s", t.ID, t.State, t.Reason, idsOf(t.Players), t.MatchID)
	default:
		w.log("match %s %s %s %v, on offer: %t", m.ID, m.State, m.Reason, m.PlayerIDs(), m.Backfill != nil)
	}
}
