package simulator

import (
	"container/heap"
	"iter"
	"time"
)

// dawn is when every run begins.
var dawn = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// A scheduler runs one step at a time, in the order of virtual time.
type scheduler struct {
	now     time.Time // the true time, which no node knows
	steps   int
	agenda  agenda
	planned int
	tasks   map[*task]bool
	running *task
}

func newScheduler() scheduler { return scheduler{now: dawn, tasks: map[*task]bool{}} }

type appointment struct {
	at    time.Duration // since dawn
	order int
	do    func()
}

type agenda []*appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(*appointment)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].order < a[j].order
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

func (s *scheduler) after(d time.Duration, do func()) {
	s.planned++
	heap.Push(&s.agenda, &appointment{s.now.Sub(dawn) + d, s.planned, do})
}

func (s *scheduler) every(period time.Duration, do func()) {
	s.after(period, func() {
		do()
		s.every(period, do)
	})
}

// step takes the next one, unless it is due after a time.
func (s *scheduler) step(until time.Time) bool {
	if s.agenda[0].at > until.Sub(dawn) {
		s.now = until
		return false
	}
	next := heap.Pop(&s.agenda).(*appointment)
	s.now = dawn.Add(next.at)
	s.steps++
	next.do()
	return true
}

// A task is a coroutine. It lets real code wait in the middle of a call to the store, while other steps are taken.
type task struct {
	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
}

// halted unwinds a task whose run is over.
type halted struct{}

func (s *scheduler) spawn(work func()) {
	t := new(task)
	t.next, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (halted{}) {
				panic(failureOf(cause))
			}
		}()
		t.yield = yield
		work()
		delete(s.tasks, t)
	})
	s.tasks[t] = true
	s.resume(t, 0)
}

func (s *scheduler) resume(t *task, after time.Duration) {
	s.after(after, func() {
		s.running = t
		t.next()
	})
}

// park suspends the running task until it is resumed.
func (s *scheduler) park() {
	if !s.running.yield(struct{}{}) {
		panic(halted{})
	}
}

func (s *scheduler) sleep(d time.Duration) {
	s.resume(s.running, d)
	s.park()
}

func (s *scheduler) halt() {
	for t := range s.tasks {
		s.running = t
		t.stop()
	}
}

// A mailbox serves together all that came while it was busy, as an actor does.
type mailbox[T any] struct {
	waiting []T
	busy    bool
}

func (m *mailbox[T]) post(s *scheduler, item T, serve func([]T)) {
	m.waiting = append(m.waiting, item)
	if m.busy {
		return
	}
	m.busy = true
	s.spawn(func() {
		for len(m.waiting) > 0 {
			group := m.waiting
			m.waiting = nil
			serve(group)
		}
		m.busy = false
	})
}
