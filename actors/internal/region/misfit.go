package region

import (
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Misfits counts the live tickets that would end under some rules, since none of their queues
// would have them.
func Misfits(rules domain.Rules, tickets []*store.Ticket) (n int) {
	cores := map[store.Key]*Core{}
	fits := func(t *store.Ticket) bool {
		key := store.KeyOf(t.Queue, t.Region)
		if cores[key] == nil {
			cores[key] = empty(Setup{Key: key, Rules: rules}, store.Fence{})
		}
		_, misfit := cores[key].refit(t)
		return misfit == ""
	}
	for _, t := range tickets {
		if !slices.ContainsFunc(slices.Collect(t.InEach()), fits) {
			n++
		}
	}
	return n
}
