package flexmatch

import (
	"slices"
	"strings"
)

// noteTightening says so if a limit that must be kept ever tightens.
func (t *translation) noteTightening(subject string, l *limit) {
	if _, tightens := l.changes(); tightens {
		t.note("%s is stricter: limits only loosen, so an expansion that tightens %s holds from the start",
			subject, l.name)
	}
}

// noteReadings says where a clause is taken more strictly than its author may have meant.
func (t *translation) noteReadings(c *clause, s sense) {
	for _, l := range c.limits() {
		if s.holds {
			t.noteTightening(c.subject(), l)
		}
		if loosens, _ := l.changes(); loosens && s.fails {
			t.note("%s is stricter: limits only loosen, so under not or xor it counts "+
				"with each later %s from the start too", c.subject(), l.name)
		}
	}
	acrossPlayers := c.Type == "comparison" && c.ReferenceValue == nil && c.measured.isPlain()
	if acrossPlayers && c.Operation == "!=" && t.aggregationOf(c.measured, c.party) != ownValue {
		t.note("%s keeps parties out, whose players all count as one value", c.subject())
	}
	switch {
	case c.Type == "latency" || c.measured.pooled:
	case acrossPlayers:
		t.note("%s may be stricter: without flatten it is taken to hold across its teams, and not only in each",
			c.subject())
	case c.Type == "collection" && c.Operation != referenceIntersection:
		t.note("%s may be stricter: without flatten it is taken to hold %s", c.subject(), c.reach())
	}
	for _, p := range c.properties() {
		if slices.Contains(p.functions, "stddev") {
			t.note("%s may be stricter: it holds for both a sample's and a population's stddev", c.subject())
		}
		if p.mayLackValue() {
			t.note("%s may be stricter: a match is not taken to keep it, or to break it, while %s is empty",
				c.subject(), strings.Join(p.sides.names(), " with "))
		}
	}
}
