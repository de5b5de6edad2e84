package region

import "github.com/muster/muster/actors/internal/roster"

// An outbox is what a region has decided, and not yet stored.
type outbox struct {
	staged roster.Change
	// afterCommit is what may only happen once the staged changes are stored.
	afterCommit []func()

	// The commit that is under way, if any, and what follows it.
	stored    <-chan error
	afterSent []func()
}

// send starts to store what is staged, once any earlier commit is done. The
// region may go on meanwhile, but must tell nobody until it has called await.
func (s *state) send() (*roster.Change, error) {
	if err := s.await(); err != nil {
		return nil, err
	}
	change := new(s.staged)
	s.outbox = outbox{afterSent: s.afterCommit}
	if len(change.Updates)+len(change.Admit) > 0 {
		change.Fence, change.Queue, change.At, change.Estimate = s.fence, s.rules, s.now, s.shared.estimates.atQueueing
		s.stored = s.Roster.Commit(change)
	}
	return change, nil
}

func (s *state) await() error {
	stored, then := s.stored, s.afterSent
	if s.stored, s.afterSent = nil, nil; stored != nil {
		if err := <-stored; err != nil {
			return err
		}
	}
	for _, f := range then {
		f()
	}
	return nil
}

// commit stores what is staged, and returns the verdicts on the applicants.
func (s *state) commit() ([]roster.Verdict, error) {
	change, err := s.send()
	if err == nil {
		err = s.await()
	}
	if err != nil {
		return nil, err
	}
	return change.Verdicts, nil
}
