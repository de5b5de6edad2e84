package view

import (
	"strings"

	"github.com/muster/muster/domain"
)

// fewSuit stands for a sentence that names a private rule.
const fewSuit = "Too few players who suit this ticket are searching."

// publicRules bind everyone in a queue alike. To name another could tell a player that
// somebody avoids them, who is searching, or that their MMR is outside somebody's range.
var publicRules = []string{"max_ping", "max_team_gap", "max_lane_gap", "max_party_difference", "mutual_windows"}

// Explanation returns what a ticket's own player is told of why it has no match.
// The queue is nil if the rules no longer have it.
func Explanation(e domain.Explanation, q *domain.Queue) domain.Explanation {
	if !namesPrivateRule(e.Summary, q) {
		return domain.Explanation{Reason: e.Reason, Summary: e.Summary}
	}
	return domain.Explanation{Reason: domain.ReasonTooFewPlayers, Summary: fewSuit}
}

// namesPrivateRule goes by a summary's text, since that is all that a ticket which timed out has kept.
// A summary has brackets only to name a rule. So a new rule is private, as is a constraint that has since gone.
func namesPrivateRule(summary string, q *domain.Queue) bool {
	if q != nil && q.Shows(domain.ShowTags) {
		for _, c := range q.Constraints {
			summary = strings.ReplaceAll(summary, c.About()+" ("+c.Label()+")", "")
		}
	}
	for _, rule := range publicRules {
		summary = strings.ReplaceAll(summary, "("+rule+")", "")
	}
	return strings.Contains(summary, "(")
}
