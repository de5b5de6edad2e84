package band

import (
	"maps"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// begin opens a round in which so many leaves get an update.
type begin struct {
	updates int
	now     int64
	census  bool
}

// A summary closes a round.
type summary struct {
	woken      []*search.Entry
	dues       []leafDue // later ones replace earlier ones
	due        int64     // of the parent's own sleepers
	interest   map[int]shards.Rect
	broadcasts int
	cells      map[int]Tally // if the round asked for a census
}

type leafDue struct {
	leaf int
	due  int64
}

// The parent stands above all leaves. It hears of a change only where one of
// its own sleepers or watchers is looking.
type parent struct {
	post
	done  chan<- *summary
	cells map[int]Tally

	round   begin
	awaited int
	summary *summary
}

func (p *parent) Receive(ctx actor.Context) {
	p.guard(func() {
		switch m := ctx.Message().(type) {
		case begin:
			p.round, p.awaited, p.summary = m, m.updates, new(summary)
			p.progress(0)
		case *report:
			p.sum(m)
			p.progress(m.messages - 1)
		case broadcast:
			p.summary.woken = append(p.summary.woken, p.hear(m)...)
			p.progress(-1)
		case sleep:
			p.admit(m)
		case *Watcher:
			p.watchers = append(p.watchers, m)
		}
	})
}

func (p *parent) sum(r *report) {
	p.summary.woken = append(p.summary.woken, r.woken...)
	p.summary.dues = append(p.summary.dues, leafDue{r.leaf, r.due})
	p.summary.broadcasts += r.told
	for _, t := range r.tallies {
		t.add(p.cells[t.cell])
		if p.cells[t.cell] = t.Tally; t.Tickets == 0 {
			delete(p.cells, t.cell)
		}
	}
}

// progress closes the round once no message is on its way.
func (p *parent) progress(more int) {
	if p.awaited += more; p.awaited > 0 {
		return
	}
	s := p.summary
	s.woken = append(s.woken, p.wakeDue(p.round.now)...)
	s.due, s.interest = p.due(), p.interest()
	if p.round.census {
		s.cells = maps.Clone(p.cells)
	}
	p.summary, p.watchers = nil, tell(p.watchers, nil)
	p.done <- s
}
