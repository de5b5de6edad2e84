package region

import (
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Misfits counts those of a region's live tickets that a core would end, if it loaded them under some rules.
func Misfits(rules domain.Rules, key store.Key, tickets []*store.Ticket) (n int) {
	c := empty(Setup{Key: key, Rules: rules}, store.Fence{})
	for _, t := range tickets {
		if _, misfit := c.refit(t); misfit != "" {
			n++
		}
	}
	return n
}
