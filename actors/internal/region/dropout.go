package region

import (
	"slices"

	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// blamed is who has failed a match since its record last changed.
type blamed struct {
	atFault  []string
	dropouts []domain.Dropout
}

// record names them in the match's next record.
func (b blamed) record(next *store.Match) {
	if len(b.dropouts) > 0 {
		next.Dropouts = slices.Concat(next.Dropouts, b.dropouts)
	}
	if next.State == domain.MatchAborted {
		next.AtFault = b.atFault
	}
}

// dropOut notes that some of a ticket's players have left its ready check.
func (c *Core) dropOut(t *ticket, players []string, reason domain.Reason) {
	b := &t.forming.blamed
	for _, id := range players {
		b.dropouts = append(b.dropouts, domain.Dropout{Player: id, Reason: reason, At: c.now})
	}
}

// penaliseInCheck is for players who declined or gave no answer. It spares a ticket that came back with a restore,
// since its players may have answered and played already.
func (c *Core) penaliseInCheck(t *ticket, players []string, reason domain.Reason) {
	c.dropOut(t, players, reason)
	if t.record.QueuedAt.Before(c.setup.RestoredAt) {
		return
	}
	b := &t.forming.blamed
	b.atFault = append(b.atFault, players...)
	c.staged.Offences = append(c.staged.Offences, c.offences(players, t.record.MatchID, reason)...)
}

func (c *Core) offences(players []string, match string, reason domain.Reason) (all []roster.Offence) {
	for _, id := range players {
		all = append(all, roster.Offence{Player: id, Queue: c.queueName, Match: match, Reason: reason})
	}
	return all
}
