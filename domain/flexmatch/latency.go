package flexmatch

import (
	"cmp"
	"fmt"

	"github.com/muster/muster/domain"
)

func (c *clause) checkLatency() error {
	if c.maxLatency == nil && c.maxDistance == nil {
		return invalid("it needs maxLatency or maxDistance")
	}
	_, err := c.pingReference()
	return err
}

// pingReference words what maxDistance is measured from, given the players' pings.
// Where the rule does not say, that is the lowest, which is stricter than the mean.
func (c *clause) pingReference() (string, error) {
	given := *cmp.Or(c.DistanceReference, new(literal("min")))
	if given == "min" || given == "avg" {
		return aggregates[string(given)] + "(pings)", nil
	}
	n, err := given.number()
	if err != nil {
		return "", invalid("distanceReference: %.64q is not min, avg or a number", given)
	}
	return numeral(float64(*n)), nil
}

// useSites has tickets give their pings, and opens every site to them.
func (t *translation) useSites() {
	q := t.queue
	if len(q.Sites) > 0 {
		return
	}
	q.Sites = []string{domain.AnySite}
	q.ExtraPing = domain.Fixed(domain.MaxLatencyMS)
	q.LatencyWindow = domain.DefaultQueue().LatencyWindow
}

func (t *translation) latency(c *clause) (whole bool) {
	if c.maxLatency == nil {
		return false
	}
	q, most := t.queue, c.maxLatency.schedule()
	if t.boundsPing {
		most = lower(&q.MaxPing, most)
	}
	t.boundsPing = true
	q.MaxPing = *most
	q.ExtraPing = domain.Fixed(max(most.Final(), domain.MaxLatencyMS))
	if q.MaxParty > 1 && c.party != domain.ByMax {
		t.note("%s is stricter for parties: maxLatency holds for their worst player's ping", c.subject())
	}
	if q.RelaxBy != domain.RelaxByNewest && most.SettledAfterS() > 0 {
		t.note("%s is stricter: max_ping follows each ticket's own wait, and not the oldest's", c.subject())
	}
	if most.Final() > domain.MaxLatencyMS {
		t.note("%s is stricter: each player needs some ping of at most %d ms", c.subject(), domain.MaxLatencyMS)
	}
	if c.maxDistance == nil {
		return true
	}
	// No two pings are further apart than the highest that is allowed.
	reference, _ := c.pingReference()
	fromPings := reference == "min(pings)" || reference == "mean(pings)"
	return fromPings && *lower(c.maxDistance.schedule(), most) == *most
}

// pings words a latency rule, on the pings to the match's site.
func (w wording) pings(c *clause) phrase {
	field := ".latency_ms"
	if w.queue.MaxParty > 1 {
		field = ofParty(c.party, field)
	}
	reference, _ := c.pingReference()
	pings := series{loops: []string{"pings"}, item: itself}
	return pings.every(func(ping string) phrase {
		distance := fmt.Sprintf("abs(%s - %s)", ping, reference)
		return allOf(w.between(ping, nil, c.maxLatency), w.between(distance, nil, c.maxDistance))
	}).where("pings", fmt.Sprintf("map(players, %s)", field))
}
