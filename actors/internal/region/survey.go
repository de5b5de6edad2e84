package region

import (
	"slices"
	"time"

	"github.com/muster/muster/domain/search"
)

const (
	// surveySize is how many of the first in line a survey explains.
	surveySize = 32
	// surveyRestPerTicket spaces the surveys of a long queue, since each reads much of it.
	surveyRestPerTicket = time.Millisecond
)

// A survey counts, by rule, the tickets at the head of the line that the rule keeps from others.
type survey struct {
	at     time.Time
	byRule map[string]int // never changed once made
}

// takeSurvey is the last stage of a tick.
func (c *Core) takeSurvey() *Job {
	if c.queue.Len() < 2 {
		c.survey.byRule = nil
		return nil
	}
	rest := max(c.setup.ReviewEvery, time.Duration(c.queue.Len())*surveyRestPerTicket)
	if c.setup.ReviewEvery == 0 || c.now.Sub(c.survey.at) < rest {
		return nil
	}
	c.survey.at = c.now
	var first []*search.Entry
	for e := range c.queue.View().Oldest() {
		first = append(first, e)
		if len(first) == surveySize {
			break
		}
	}
	if !search.Ruled(c.rules) && !slices.ContainsFunc(first, (*search.Entry).Personal) {
		c.survey.byRule = nil
		return nil
	}
	return c.explain(first, func(findings []finding) { c.survey.byRule = countByRule(findings) })
}

func countByRule(findings []finding) map[string]int {
	byRule := map[string]int{}
	for _, why := range findings {
		if why.Rule != "" {
			byRule[why.Rule]++
		}
		for _, effect := range why.Rules {
			if effect.Rule != why.Rule && effect.ShutOut > 0 {
				byRule[effect.Rule]++
			}
		}
	}
	return byRule
}
