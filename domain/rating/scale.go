package rating

const (
	// memory is about how many of the latest samples a running mean rests on.
	memory = 1000
	// wildRatio is how many times larger than the mean a wild sample is.
	wildRatio = 10
	// mostStrays is how many samples in a row may be of another order of size before the mean starts afresh.
	mostStrays = 8
	// largestFigure bounds scores and performances, so that no sum of them overflows.
	largestFigure = 1e100
)

// A Scale is the usual size of a figure whose unit is the game's own. It is a running mean that one wild sample
// moves little, and that soon recovers if the first sample was the wild one, or if the game changes its unit.
type Scale struct {
	Mean   float64 `json:"mean"`
	Count  int     `json:"count"`
	Strays int     `json:"strays,omitempty"`
}

// add takes in a sample that is not negative, and reports whether it is wild.
func (s *Scale) add(sample float64) (wild bool) {
	switch {
	case sample > wildRatio*s.Mean, sample > 0 && sample < s.Mean/wildRatio:
		s.Strays++
	case sample > 0:
		s.Strays = 0
	}
	if s.Mean == 0 || s.Strays >= mostStrays {
		*s = Scale{Mean: sample, Count: 1}
		return false
	}
	wild = sample > wildRatio*s.Mean
	s.Count = min(s.Count+1, memory)
	s.Mean += (min(sample, wildRatio*s.Mean) - s.Mean) / float64(s.Count)
	return wild
}

func bounded(figure float64) float64 { return within(figure, -largestFigure, largestFigure) }
