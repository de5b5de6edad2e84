package rule

// A Failure is a rule that could not be asked of some players, and so counted as broken.
type Failure struct {
	Rule  string
	Times int
	// Err is the first time's.
	Err error
}

func (t *Terms) fail(err error) {
	if t.failure.Times == 0 {
		t.failure = Failure{Rule: t.Name, Err: err}
	}
	t.failure.Times++
}

// TakeFailures returns those since it was last called.
func (s *Set) TakeFailures() (failures []Failure) {
	for _, m := range s.all {
		if m.failure.Times > 0 {
			failures = append(failures, m.failure)
			m.failure = Failure{}
		}
	}
	return failures
}
