package view

import (
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// fewSuit stands for a sentence that names a private rule.
const fewSuit = "Too few players who suit this ticket are searching."

// personalRules go by particular people.
// To name one would tell a player that somebody avoids them, or who is searching.
var personalRules = []string{"avoid", "rematch", "requires"}

// Explanation returns what a ticket's own player is told of why it is still searching.
// The queue is nil if the rules no longer have it.
func Explanation(e domain.Explanation, q *domain.Queue) domain.Explanation {
	seen := domain.Explanation{Reason: e.Reason, Summary: forPlayer(e.Summary, q)}
	if e.Reason == domain.ReasonBlockedByRule && slices.Contains(personalRules, e.Rule) {
		seen.Reason = domain.ReasonTooFewPlayers
	}
	return seen
}

// forPlayer returns the summary of an explanation, unless that names a personal rule, or a constraint on tags
// that the queue hides. It goes by the text, since that is all that a ticket which timed out has kept.
func forPlayer(summary string, q *domain.Queue) string {
	if q == nil {
		return fewSuit
	}
	private := slices.Clone(personalRules)
	if !q.Shows(domain.ShowTags) {
		for _, c := range q.Constraints {
			private = append(private, c.Label())
		}
	}
	for _, rule := range private {
		if strings.Contains(summary, "("+rule+")") {
			return fewSuit
		}
	}
	return summary
}
