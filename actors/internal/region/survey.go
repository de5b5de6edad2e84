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

func (c *Core) takeSurvey() {
	if c.queue.Len() < 2 {
		c.survey.byRule = nil
		return
	} else if c.now.Sub(c.survey.at) < max(c.setup.ReviewEvery, time.Duration(c.queue.Len())*surveyRestPerTicket) {
		return
	}
	var first []*search.Entry
	for e := range c.queue.View().Oldest() {
		if first = append(first, e); len(first) == surveySize {
			break
		}
	}
	if c.survey = (survey{c.now, map[string]int{}}); !hasRules(c.rules) && !slices.ContainsFunc(first, hasWishes) {
		return
	}
	for _, why := range search.Explain(c.rules, c.pass(c.queue.View().Whole(first)).batch(0)) {
		if why.Rule != "" {
			c.survey.byRule[why.Rule]++
		}
		for _, effect := range why.Rules {
			if effect.Rule != why.Rule && effect.ShutOut > 0 {
				c.survey.byRule[effect.Rule]++
			}
		}
	}
}

// hasRules reports whether a queue has any that a survey would count.
func hasRules(q *domain.Queue) bool {
	return len(q.Constraints)+q.Rematch.Last > 0 || q.Avoid.Tag != "" || cmp.Or(q.MaxTeamGap, q.MaxLaneGap, q.MaxPartyDifference) != nil
}

func hasWishes(e *search.Entry) bool {
	t := e.Ticket
	return t.Avoid != nil || t.Requires != nil || slices.ContainsFunc(t.Players, func(p domain.Player) bool { return p.Avoid != nil || p.Requires != nil })
}
