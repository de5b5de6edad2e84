package price

import (
	"encoding/json"
	"hash/crc32"
	"math/bits"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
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
	// What a ticket is given at the start, it earns more slowly: its patience is stretched by
	// slowdown times its share of worth, or less where that is usually under fullSlowdown.
	slowdown, fullSlowdown = 2.05, 1.2

	// Tickets are of one kind by spans of MMR and of latency, and by the hashes of their tags.
	stepMMR, stepLatency = 150, 12
	tagBins              = 61
)

// Worth is what a region has learned that waiting is worth: fading means of what
// matched players paid, in price and in time. A ticket starts with a share of
// that as credit. So a good match starts at once, and a rare player, who can
// expect no better, takes a poor one sooner than a common player does.
//
// The zero value has learned nothing. It is for one goroutine.
type Worth struct {
	learned learned

	queue *domain.Queue // the last that it was asked about
	shape *shape.Shape
	tags  []tagged.Name // of the queue's first constraints
}

// learned is stored with its region.
type learned struct {
	All     mean                                      `json:"all"`
	MMR     [domain.MaxMMR/stepMMR + 1]mean           `json:"mmr"`
	Latency [domain.MaxLatencyMS/stepLatency + 1]mean `json:"latency"` // or best site
	Kind    [2*shape.MaxRoles + 1]mean                `json:"kind"`    // first pick, or party size
	Tags    [3][tagBins]mean                          `json:"tags"`
	Picky   mean                                      `json:"picky"`
}

// A mean is a sum and its weight.
type mean [2]float64

func (m *mean) add(x, memory float64) {
	m[0] = m[0]*(1-1/memory) + x
	m[1] = m[1]*(1-1/memory) + 1
}

// value is drawn toward 0 as by so many zeros.
func (m mean) value(zeros float64) float64 { return m[0] / (m[1] + zeros) }

// MarshalJSON lets a region keep what it has learned.
func (w Worth) MarshalJSON() ([]byte, error) { return json.Marshal(w.learned) }

// UnmarshalJSON reads what [Worth.MarshalJSON] wrote.
func (w *Worth) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &w.learned) }

func (w *Worth) follow(q *domain.Queue) {
	if w.queue == q {
		return
	}
	w.queue = q
	w.shape = shape.New(q)
	w.tags = nil
	for _, c := range q.Constraints[:min(len(q.Constraints), len(w.learned.Tags))] {
		_, tag := c.Kind()
		w.tags = append(w.tags, tagged.NameOf(tag))
	}
}

// Entry describes a normalised ticket. Standings has one a player, or is nil.
// Its worth never changes afterwards, so that a proof that it can sleep holds.
func (w *Worth) Entry(q *domain.Queue, t *domain.Ticket, seq uint64, standings []ticket.Standing) *ticket.Entry {
	w.follow(q)
	e := ticket.New(q, w.shape, t, seq, standings)
	all := w.learned.All
	worth := all.value(tagged.Rounding)
	stretch := slowdown * min(1, worth/fullSlowdown)
	for _, m := range w.kindsOf(e, make([]*mean, 0, 8)) {
		worth += m.value(doubtPlayers)
	}
	share := q.Credit.Worth * all[1] / (all[1] + warmPlayers)
	e.Worth = float32(share*max(worth, 0) + (q.Credit.Worth-share)*firstWorth)
	e.Pace = float32(1 / (1 + stretch*share))
	return e
}

// kindsOf appends the means of the kinds that a ticket belongs to.
func (w *Worth) kindsOf(e *ticket.Entry, means []*mean) []*mean {
	l, first := &w.learned, &e.Players[0]
	place := int(e.Latency / stepLatency)
	if pings := e.Pings(); len(pings) > 0 {
		place = bits.TrailingZeros64(pings[0].Bit)
	}
	kind := shape.MaxRoles + min(e.Size()-1, shape.MaxRoles)
	if e.Size() == 1 && first.Picks.First.Single() {
		kind = int(first.Picks.First.First())
	}
	means = append(means, &l.MMR[int(e.MMR/stepMMR)], &l.Latency[place], &l.Kind[kind])
	for i, name := range w.tags {
		if t := first.Tag(name); len(t.Listed) > 0 && t.Number == 0 {
			means = append(means, &l.Tags[i][crc32.ChecksumIEEE([]byte(t.Key.Text))%tagBins])
		}
	}
	if e.Picky {
		means = append(means, &l.Picky)
	}
	return means
}

// Learn notes a match that formed at a time. The baselines' teach nothing.
func (w *Worth) Learn(q *domain.Queue, l draft.Lineup, now int64) {
	if q.Search != domain.SearchCredit {
		return
	}
	w.follow(q)
	for _, s := range l.Seats {
		patiences := float64(now-s.Entry.Since) / float64(q.Patience)
		paid := min(float64(s.Paid), mostPaid) + waitPrice*min(patiences, mostPaid)
		w.learned.All.add(paid, worthMemory)
		paid -= w.learned.All.value(0)
		// Each kind learns what those before it leave unexplained.
		for _, m := range w.kindsOf(s.Entry, make([]*mean, 0, 8)) {
			m.add(paid, kindMemory)
			paid -= m.value(doubtPlayers)
		}
	}
}
