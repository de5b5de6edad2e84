package population

import (
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/muster/muster/domain"
)

// Epoch is when every made-up stream starts.
var Epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// A Stream is Poisson arrivals of players who each queue once.
type Stream struct {
	Profile  Profile
	Duration time.Duration
	Traffic  Traffic
	// CancelAfter is how long a ticket waits before it cancels. The zero span is for ever.
	CancelAfter Span
}

// Traffic says how many tickets come, and when.
type Traffic struct {
	PerSecond float64 `yaml:"per_second"`
	// Curve scales PerSecond over time, in straight lines between its knots.
	Curve []Knot `yaml:"curve"`
	// Backlog is how many tickets arrive at once at the start.
	Backlog int `yaml:"backlog"`
	// DriftMMR is how far the players' MMR moves from the start to the end.
	DriftMMR float64 `yaml:"drift_mmr"`
}

// A Knot is a point of a traffic curve.
type Knot struct {
	At    time.Duration `yaml:"at"`
	Times float64       `yaml:"times"`
}

// A Span is a duration drawn evenly from Min to Max.
type Span struct {
	Min time.Duration `yaml:"min"`
	Max time.Duration `yaml:"max"`
}

// Draw returns one duration, in whole milliseconds.
func (s Span) Draw(random *rand.Rand) time.Duration {
	return (s.Min + time.Duration(random.Float64()*float64(s.Max-s.Min))).Truncate(time.Millisecond)
}

// Deadline returns when a ticket queued at a time gives up, or the zero time for the zero span.
func (s Span) Deadline(random *rand.Rand, queuedAt time.Time) time.Time {
	if s.Max == 0 {
		return time.Time{}
	}
	return queuedAt.Add(max(s.Draw(random), time.Millisecond))
}

// Rate is the tickets a second at a time since the start.
func (t Traffic) Rate(at time.Duration) float64 {
	if len(t.Curve) == 0 {
		return t.PerSecond
	}
	before := t.Curve[0]
	for _, after := range t.Curve {
		if after.At > at && at >= before.At {
			return t.PerSecond * (before.Times + (after.Times-before.Times)*float64(at-before.At)/float64(after.At-before.At))
		} else if after.At <= at {
			before = after
		}
	}
	return t.PerSecond * before.Times
}

// PeakRate is the highest [Traffic.Rate].
func (t Traffic) PeakRate() float64 {
	peak := t.Rate(0)
	for _, knot := range t.Curve {
		peak = max(peak, t.PerSecond*knot.Times)
	}
	return peak
}

// Arrivals returns the stream's tickets for a queue, in time order from [Epoch]. Their ids are t1, t2 and so on.
func (s Stream) Arrivals(queue string, q *domain.Queue, seed uint64) (arrivals []domain.Arrival) {
	players := NewGenerator(s.Profile, q, seed)
	random := rand.New(rand.NewPCG(seed, 2))
	arrive := func(at time.Duration) {
		a := domain.Arrival{QueuedAt: Epoch.Add(at)}
		a.ID = "t" + strconv.Itoa(len(arrivals)+1)
		a.Queue = queue
		a.CancelAt = s.CancelAfter.Deadline(random, a.QueuedAt)
		drift := tenths(s.Traffic.DriftMMR * float64(at) / float64(max(s.Duration, 1)))
		for _, p := range players.Party() {
			p.MMR = min(max(p.MMR+drift, 0), domain.MaxMMR)
			a.Region = p.Region
			a.Players = append(a.Players, p.Member())
		}
		arrivals = append(arrivals, a)
	}
	for range s.Traffic.Backlog {
		arrive(0)
	}
	// Arrivals at the peak rate, thinned to the rate of their moment, are Poisson at that rate.
	peak := s.Traffic.PeakRate()
	for second := random.ExpFloat64() / peak; second < s.Duration.Seconds(); second += random.ExpFloat64() / peak {
		at := time.Duration(second * float64(time.Second)).Truncate(time.Millisecond)
		if peak*random.Float64() < s.Traffic.Rate(at) {
			arrive(at)
		}
	}
	return arrivals
}
