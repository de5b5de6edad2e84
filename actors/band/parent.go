package band

import (
	"maps"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain/search"
)

// begin opens a round in which so many leaves get an update.
type begin struct {
	handover
	updates int
	now     int64
	census  bool
}

// A summary closes a round.
type summary struct {
	woken   []*search.Entry
	reports []*report // a leaf's later notice replaces its earlier one
	notice            // the parent's own
	cells   map[int]Tally
}

// The parent stands above all leaves. It hears of a change only where one of
// its own sleepers or watchers is looking.
type parent struct {
	subscribers
	done chan<- summary

	now     int64
	awaited int
	summary summary
}

func (p *parent) Receive(ctx actor.Context) {
	p.guard(func() {
		switch m := ctx.Message().(type) {
		case *begin:
			p.take(m.handover)
			p.now = m.now
			p.awaited = m.updates
			p.summary.reports = make([]*report, 0, m.updates)
			if m.census {
				p.summary.cells = map[int]Tally{}
			}
			p.progress(0)
		case *report:
			p.sum(m)
			p.progress(m.messages - 1)
		case broadcast:
			p.summary.woken = append(p.summary.woken, p.hear(m)...)
			p.progress(-1)
		}
	})
}

func (p *parent) sum(r *report) {
	p.summary.woken = append(p.summary.woken, r.woken...)
	p.summary.reports = append(p.summary.reports, r)
	maps.Copy(p.summary.cells, r.cells)
}

// progress closes the round once no message is on its way.
func (p *parent) progress(more int) {
	p.awaited += more
	if p.awaited != 0 {
		return
	}
	s := p.summary
	s.woken = p.sleepers.wakeDue(s.woken, p.now)
	s.notice = p.notice()
	p.summary = summary{}
	select {
	case p.done <- s:
	default: // after a panic the count is wrong, and nobody waits
	}
}
