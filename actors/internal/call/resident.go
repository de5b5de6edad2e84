package call

import "github.com/asynkron/protoactor-go/actor"

// resident runs an actor on one goroutine while that is free.
type resident chan func()

// Resident gives an actor a goroutine of its own until it is done. Proto.Actor starts
// one for each burst of messages, and growing its stack again costs more than a small tick.
func Resident(done <-chan struct{}) actor.PropsOption {
	r := make(resident)
	go func() {
		for {
			select {
			case work := <-r:
				work()
			case <-done:
				return
			}
		}
	}()
	return actor.WithDispatcher(r)
}

func (r resident) Schedule(work func()) {
	select {
	case r <- work:
	default:
		go work()
	}
}

// Throughput is how many messages an actor takes before it yields, as Proto.Actor's own dispatcher has it.
func (resident) Throughput() int { return 300 }
