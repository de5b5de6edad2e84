package region

import "time"

// startJob sends a job to the matchers, who answer by the region's mailbox. In virtual time the region waits for them.
func (s *shell) startJob(job *Job) {
	box := s.handle
	resumes := s.resumes
	seconds := s.report.meter.Search
	began := time.Now()
	s.matchers.start(job, func(resume *Resume) {
		seconds.Add(time.Since(began).Seconds())
		if s.Virtual {
			resumes <- resume
		} else {
			box.Tell(resume)
		}
	})
}

// finishTick takes a tick in virtual time through all of its jobs. Nothing else can happen at its moment.
func (s *shell) finishTick() error {
	for s.core.Ticking() {
		if _, err := s.run([]Input{{Message: <-s.resumes}}); err != nil {
			return err
		}
	}
	return nil
}
