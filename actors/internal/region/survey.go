package region

import (
	"cmp"
	"slices"
	"time"

	"github.com/muster/muster/domain"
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
	if !hasRules(c.rules) && !slices.ContainsFunc(first, hasWishes) {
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

// hasRules reports whether a queue has any that a survey would count.
func hasRules(q *domain.Queue) bool {
	return len(q.Constraints)+q.Rematch.Last > 0 || q.Avoid.Tag != "" || cmp.Or(q.MaxTeamGap, q.MaxLaneGap, q.MaxPartyDifference) != nil
}

func hasWishes(e *search.Entry) bool {
	t := e.Ticket
	wishes := func(p domain.Player) bool { return p.Avoid != nil || p.Requires != nil }
	return t.Avoid != nil || t.AvoidTags != nil || t.Requires != nil || slices.ContainsFunc(t.Players, wishes)
}
