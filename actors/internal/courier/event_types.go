package courier

import (
	"strings"

	"github.com/muster/muster/domain"
)

// eventTypes has every value of [domain.Event.Type].
var eventTypes = []string{
	"ticket.searching", "ticket.accepting", "ticket.placing", "ticket.matched", "ticket.match_aborted",
	"ticket.cancelled", "ticket.timed_out",
	"match.accepting", "match.placing", "match.ready", "match.updated", "match.finished", "match.aborted",
	"events.lost", // which is sent whether it is asked for or not
}

// ParseTypes returns the types of event that some names stand for, such as match.ready or ticket.*. None stand for all.
func ParseTypes(names []string) (map[string]bool, error) {
	if len(names) == 0 {
		names = []string{"*"}
	}
	types := map[string]bool{}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		prefix, wild := strings.CutSuffix(name, "*")
		known := false
		for _, t := range eventTypes {
			if t == name || wild && strings.HasPrefix(t, prefix) {
				types[t] = true
				known = true
			}
		}
		if !known {
			const advice = "%.40q is no type of event; give ticket.*, match.*, or some of %s"
			return nil, domain.ErrInvalid.Errorf(advice, name, strings.Join(eventTypes, ", "))
		}
	}
	return types, nil
}
