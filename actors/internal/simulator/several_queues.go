package simulator

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// recountEvery is an engine's.
const recountEvery = 2 * time.Second

// otherQueues picks those that a new ticket searches beside its first, if any.
func (w *world) otherQueues(first store.Key) (queues []string) {
	for _, g := range w.games {
		if first.Region == commonRegion && g.name != first.Queue && w.chance(0.4) {
			queues = append(queues, g.name)
		}
	}
	return queues
}

// blankRequest has no players yet.
func blankRequest(id string, first store.Key, others []string, mayJoin bool) domain.TicketRequest {
	r := domain.TicketRequest{ID: id, Region: first.Region}
	if len(others) == 0 {
		r.Queue = first.Queue
	} else {
		r.Queues = append([]string{first.Queue}, others...)
	}
	if !mayJoin {
		r.JoinRunning = new(false)
	}
	return r
}

// assess asks a ticket's other queues to admit it, one after another as an engine does. It gives up if one is silent.
func (w *world) assess(each []domain.TicketRequest, queued bool, then func([]region.Assessment, *domain.Error)) {
	if len(each) == 0 {
		then(nil, nil)
		return
	}
	var assessment region.Assessment
	var refusal *domain.Error
	note := func(reply region.Assessment, err error) {
		assessment, refusal = reply, nil
		if err != nil {
			assessment.Request, refusal = each[0], call.Refusal(err)
		}
	}
	ask(w, store.KeyOf(each[0].Queue, each[0].Region), &region.Assess{Request: each[0], Queued: queued}, note, func() {
		w.assess(each[1:], queued, func(rest []region.Assessment, other *domain.Error) {
			then(append([]region.Assessment{assessment}, rest...), cmp.Or(refusal, other))
		})
	})
}

// announce tries once, as an engine does.
func (w *world) announce(news map[store.Key][]string) {
	for _, key := range slices.SortedFunc(maps.Keys(news), store.CompareKeys) {
		w.send(key, &region.Recheck{Tickets: news[key]}, func(call.Reply, error) {})
	}
}

// recount gives each owner the store's list of its shared tickets, which is a little old by the time it arrives.
func (w *world) recount() {
	stored, _ := w.store.SharedTickets(context.Background(), "") // the memory store's reads never fail
	for _, o := range w.runningOwners() {
		if stored[o.key] != nil || o.core != nil && o.core.Gauges().Shared > 0 {
			m := &region.Recheck{Stored: stored.Of(o.key)}
			w.carry(func() { o.post(unheard(m)) })
		}
	}
}

// checkCopies ends a round. Once no message has been lost for a while, a region has
// just the shared tickets that it should, but for those that have changed since about its last recount.
func (o *owner) checkCopies(has int) {
	if !o.mended || o.model.epochs[o.key] != o.fence.Epoch {
		return
	}
	least, most := o.model.sharedIn(o.key, o.now.Add(-recountEvery-time.Second))
	inStep.require(has >= least && has <= most,
		"%v has %d shared tickets, and not from %d to %d", o.key, has, least, most)
}

// noteLosses counts the races that an owner lost.
func (o *owner) noteLosses(change *roster.Change, verdicts []roster.Verdict) {
	for i, p := range change.Proposals {
		if _, takes := p.(roster.Take); takes && verdicts[i].Err != nil {
			o.model.seen["shared ticket lost to another queue"]++
		}
	}
}
