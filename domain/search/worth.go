package search

import (
	"encoding/json"
	"hash/crc32"
	"math"

	"github.com/muster/muster/domain"
)

// These were tuned on the traces of docs/performance.md.
const (
	// What was learned fades over so many players: of the region, and of one kind.
	worthMemory, kindMemory = 1000, 200
	// Half of a kind's difference is believed after doubtPlayers, and half of the region's mean after warmPlayers.
	doubtPlayers, warmPlayers = 3, 100
	// firstWorth stands in until then.
	firstWorth = 0.05
	// waitPrice is what a wait of one patience counts as paid.
	waitPrice = 0.35
	// mostPaid keeps one outlier from setting the worth of their neighbours.
	mostPaid = 50

	// What a ticket is given at the start, it earns more slowly: its patience is stretched by slowdown times
	// its share of worth, or less where that is usually under fullSlowdown. That wears off over catchUp patiences.
	slowdown, fullSlowdown, catchUp = 2.05, 1.2, 32

	// maxCredit keeps sums exact enough to compare, however small patience is.
	maxCredit = 1e6

	worthStepMMR, worthStepLatency, tagBins = 150, 12, 61
)

// Worth is what a region has learned that waiting is worth: fading means of what
// matched players paid, in price and in time. A ticket starts with a share of
// that as credit. So a good match starts at once, and a rare player, who can
// expect no better, takes a poor one sooner than a common player does.
//
// The zero value has learned nothing. It is for one goroutine.
type Worth struct {
	learned learned
	game    *game
}

type learned struct {
	All     mean                                           `json:"all"`
	MMR     [domain.MaxMMR/worthStepMMR + 1]mean           `json:"mmr"`
	Latency [domain.MaxLatencyMS/worthStepLatency + 1]mean `json:"latency"` // or best site
	Kind    [2*maxRoles + 1]mean                           `json:"kind"`    // first pick, or party size
	Tags    [3][tagBins]mean                               `json:"tags"`    // of the first constraints
	Picky   mean                                           `json:"picky"`
}

// A mean is a sum and its weight.
type mean [2]float64

func (m *mean) add(x, memory float64) { m[0], m[1] = m[0]*(1-1/memory)+x, m[1]*(1-1/memory)+1 }

// value is drawn toward 0 as by so many zeros.
func (m mean) value(zeros float64) float64 { return m[0] / (m[1] + zeros) }

// MarshalJSON lets a region keep what it has learned.
func (w Worth) MarshalJSON() ([]byte, error) { return json.Marshal(w.learned) }

// UnmarshalJSON reads what [Worth.MarshalJSON] wrote.
func (w *Worth) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &w.learned) }

// Entry describes a normalised ticket. Standings has one a player, or is nil.
// Its worth never changes afterwards, so that a proof that it can sleep holds.
func (w *Worth) Entry(q *domain.Queue, t *domain.Ticket, seq uint64, standings []Standing) *Entry {
	if w.game == nil || w.game.queue != q {
		w.game = newGame(q)
	}
	e, all := w.game.describe(t, seq, standings), w.learned.All
	trust, worth := all[1]/(all[1]+warmPlayers), all.value(rounding)
	stretch := slowdown * min(1, worth/fullSlowdown)
	for _, m := range w.learned.of(e, make([]*mean, 0, 8)) {
		worth += m.value(doubtPlayers)
	}
	// What is given at the start is earned more slowly afterwards.
	share := trust * q.Credit.Worth
	e.worth, e.pace = float32(share*max(worth, 0)+(q.Credit.Worth-share)*firstWorth), float32(1/(1+stretch*share))
	return e
}

func (l *learned) of(e *Entry, means []*mean) []*mean {
	place, kind := int(e.Latency/worthStepLatency), maxRoles+min(e.Size()-1, maxRoles)
	if e.more != nil && len(e.more.pings) > 0 {
		place = int(math.Log2(float64(e.more.pings[0].bit)))
	}
	if first := e.members[0].primary; e.Size() == 1 && first.single() {
		kind = first.first()
	}
	means = append(means, &l.MMR[int(e.MMR/worthStepMMR)], &l.Latency[place], &l.Kind[kind])
	first := e.particulars(0)
	for i, t := range first.ruled[:min(len(first.ruled), len(l.Tags))] {
		if len(t.Values) > 0 && t.Number == 0 {
			means = append(means, &l.Tags[i][crc32.ChecksumIEEE([]byte(t.Key))%tagBins])
		}
	}
	if e.picky {
		means = append(means, &l.Picky)
	}
	return means
}

// Learn notes a match of the credit search that formed at a time.
func (w *Worth) Learn(q *domain.Queue, l Lineup, now int64) {
	if !Local(q) {
		return
	}
	for _, s := range l.Seats {
		paid := min(float64(s.paid), mostPaid) + waitPrice*min(float64(now-s.Entry.since)/float64(q.Patience), mostPaid)
		w.learned.All.add(paid, worthMemory)
		paid -= w.learned.All.value(0)
		for _, m := range w.learned.of(s.Entry, make([]*mean, 0, 8)) { // each learns what those before it leave unexplained
			m.add(paid, kindMemory)
			paid -= m.value(doubtPlayers)
		}
	}
}

// credit is what each of a ticket's players has at a time. Each earns from their own arrival.
func (g *game) credit(e *Entry, at int64) float64 {
	if e.since == e.QueuedAt {
		return float64(e.worth) + g.earned(e, at-e.QueuedAt)
	}
	sum := 0.0
	for player := range e.members {
		sum += g.earned(e, at-max(e.QueuedAt, e.particulars(player).since))
	}
	return float64(e.worth) + sum/float64(e.Size())
}

func (g *game) earned(e *Entry, wait int64) float64 {
	x, pace := float64(max(wait, 0))*g.perWait, float64(e.pace)
	if x < catchUp {
		x *= pace + (1-pace)*x*(1.0/catchUp)
	}
	switch g.prices.Exponent {
	case 1.5:
		return min(x*math.Sqrt(x), maxCredit)
	case 2:
		return min(x*x, maxCredit)
	}
	return min(math.Pow(x, g.prices.Exponent), maxCredit)
}
