package search

import (
	"math"

	"github.com/muster/muster/domain"
)

// windows is how far a ticket reaches on the plane at one moment.
type windows struct {
	mmr, latency           float64 // the centre
	mmrWidth, latencyWidth float64 // each way
}

func windowsOf(q *domain.Queue, e *Entry, now int64) windows {
	wait := e.waitS(now)
	if len(q.Sites) > 0 {
		return windows{e.MMR, 0, q.MMRWindow.After(wait), domain.MaxLatencyMS}
	}
	return windows{e.MMR, e.Latency, q.MMRWindow.After(wait), q.LatencyWindow.After(wait)}
}

func (w windows) coversMMR(mmr float64) bool { return math.Abs(mmr-w.mmr) <= w.mmrWidth }

func (w windows) latencies() (low, high float64) {
	return w.latency - w.latencyWidth, w.latency + w.latencyWidth
}

func (w windows) coversLatency(latency float64) bool {
	low, high := w.latencies()
	return low <= latency && latency <= high
}

func (w windows) covers(e *Entry) bool { return w.coversMMR(e.MMR) && w.coversLatency(e.Latency) }

// A reach is the one test of whether a ticket can meet an anchor, at a site and
// a time: the anchor's windows cover it, the site is open to it, and the two
// break no rule. It only widens with time, which is what lets anchors sleep.
type reach struct {
	windows
	anchor *Entry
	time   int64
	site   ping // the anchor's
}

func (j *judge) reachOf(anchor *Entry, site ping, at int64) reach {
	return reach{windowsOf(j.queue, anchor, at), anchor, at, site}
}

// lag is what a ticket's latency is priced by: its own, or its ping to the site
// above its best. It is infinite if the site is not open to it.
func (j *judge) lag(r *reach, e *Entry) float64 {
	if !j.sited {
		return e.Latency
	} else if ms := e.pingTo(&r.site); ms <= j.allowance(e, r.time) {
		return ms - j.bestPing(e)
	}
	return math.Inf(1)
}

// meets returns the first rule that keeps a ticket from the anchor, or else what the priced ones charge each of its players.
func (j *judge) meets(r *reach, e *Entry) (toll float64, broken *rule) {
	picky := r.anchor.picky || e.picky
	if !j.ruled && !picky {
		return 0, nil
	}
	g := j.pair(r, e)
	for i := range j.rules {
		rule := &j.rules[i]
		if rule.final || rule.pools || rule.teams != nil || rule.personal && !picky || !rule.holdsAt(g.waitS) {
			continue
		}
		if strain := rule.strain(g); strain > 0 && rule.cost == 0 {
			return 0, rule
		} else {
			toll += rule.cost * min(strain/float64(e.Size()), 1)
		}
	}
	return toll, nil
}

// pair is the anchor and one more ticket, as a group.
func (j *judge) pair(r *reach, e *Entry) *group {
	picks := j.asked.picks[:0]
	for _, ticket := range [2]*Entry{r.anchor, e} {
		for player := range ticket.members {
			picks = append(picks, pick{entry: ticket, player: uint8(player)})
		}
	}
	since := min(r.anchor.since, e.since)
	if j.queue.RelaxBy == domain.RelaxByNewest {
		since = max(r.anchor.since, e.since)
	}
	j.asked = group{picks: picks, newcomer: e, room: j.total - len(picks), waitS: seconds(r.time - since), now: r.time, tagged: &j.tagged}
	return &j.asked
}
