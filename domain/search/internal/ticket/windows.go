package ticket

import (
	"math"

	"github.com/muster/muster/domain"
)

// Windows are how far a ticket reaches at one moment.
type Windows struct {
	MMR, Latency           float64 // the centre
	MMRWidth, LatencyWidth float64 // each way
}

// Windows returns the ticket's at a time. In a queue with sites, the one for latency covers everybody.
func (e *Entry) Windows(q *domain.Queue, at int64) Windows {
	waitS := e.WaitS(at)
	if len(q.Sites) > 0 {
		return Windows{e.MMR, 0, q.MMRWindow.After(waitS), domain.MaxLatencyMS}
	}
	return Windows{e.MMR, e.Latency, q.MMRWindow.After(waitS), q.LatencyWindow.After(waitS)}
}

// CoversMMR reports whether a rating is inside the MMR window.
func (w *Windows) CoversMMR(mmr float64) bool { return math.Abs(mmr-w.MMR) <= w.MMRWidth }

// CoversLatency reports whether a latency is inside the latency window.
func (w *Windows) CoversLatency(latency float64) bool {
	return math.Abs(latency-w.Latency) <= w.LatencyWidth
}

// Covers reports whether a ticket is inside both.
func (w *Windows) Covers(e *Entry) bool { return w.CoversMMR(e.MMR) && w.CoversLatency(e.Latency) }
