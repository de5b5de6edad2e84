package region

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

// A tally sums up one period, or several. It is stored as JSON.
type tally struct {
	Period  int64  `json:"period"`
	Played  played `json:"played,omitzero"`
	Aborted int    `json:"aborted,omitempty"`
	Supply  supply `json:"supply,omitzero"`
}

// played sums up matches that became ready.
type played struct {
	Matches  int                  `json:"matches"`
	Even     int                  `json:"even"`
	Short    int                  `json:"short,omitempty"`
	Gap      float64              `json:"gap"`
	Seats    int                  `json:"seats"`
	Primary  int                  `json:"primary"`
	Autofill int                  `json:"autofill,omitempty"`
	Waits    waits                `json:"waits"`
	Sites    map[string]siteTally `json:"sites,omitempty"`
}

type siteTally struct {
	Matches int     `json:"matches"`
	Seats   int     `json:"seats"`
	Ping    float64 `json:"ping"`
}

func (p *played) count(m *domain.Match) {
	p.Matches++
	p.Gap += m.TeamGap()
	if m.EvenParties() {
		p.Even++
	}
	p.Short += min(m.OpenSeats, 1)
	site := siteTally{Matches: 1}
	for _, seat := range m.Seats {
		site.Seats++
		site.Ping += seat.LatencyMS
		p.Waits[sums.WaitBin(seat.WaitS)]++
		switch seat.Fit {
		case domain.FitPrimary:
			p.Primary++
		case domain.FitAutofill:
			p.Autofill++
		}
	}
	p.Seats += site.Seats
	if m.Site != "" {
		p.addSite(m.Site, site, 1)
	}
}

// add adds other sums so many times. At -1 it takes them away.
func (p *played) add(other *played, times int) {
	p.Matches += times * other.Matches
	p.Even += times * other.Even
	p.Short += times * other.Short
	p.Gap += float64(times) * other.Gap
	p.Seats += times * other.Seats
	p.Primary += times * other.Primary
	p.Autofill += times * other.Autofill
	for bin, n := range other.Waits {
		p.Waits[bin] += int32(times) * n
	}
	for name, site := range other.Sites {
		p.addSite(name, site, times)
	}
}

func (p *played) addSite(name string, more siteTally, times int) {
	if p.Sites == nil {
		p.Sites = map[string]siteTally{}
	}
	site := p.Sites[name]
	site.Matches += times * more.Matches
	site.Seats += times * more.Seats
	site.Ping += float64(times) * more.Ping
	p.Sites[name] = site
	if site.Matches == 0 {
		delete(p.Sites, name)
	}
}

// mayHold reports whether other sums can be a part of these. A match that a crash kept from being counted is not.
func (p *played) mayHold(other *played) bool {
	for bin, n := range other.Waits {
		if p.Waits[bin] < n {
			return false
		}
	}
	for name, site := range other.Sites {
		if p.Sites[name].Matches < site.Matches {
			return false
		}
	}
	holdsSeats := p.Primary >= other.Primary && p.Autofill >= other.Autofill
	holdsMatches := p.Matches >= other.Matches && p.Even >= other.Even && p.Short >= other.Short
	return holdsSeats && holdsMatches
}

// asStarted returns what is counted of a running match, as it was before anyone left or joined.
func asStarted(m *domain.Match) *domain.Match {
	started := &domain.Match{Site: m.Site, OpenSeats: m.OpenSeats}
	joiner := func(seat domain.Seat) bool { return !seat.JoinedAt.IsZero() }
	for _, team := range m.Teams {
		seats := slices.DeleteFunc(slices.Concat(team.Players, team.Left), joiner)
		started.OpenSeats += len(team.Players) - len(seats)
		if len(seats) > 0 {
			started.Teams = append(started.Teams, teamOf(domain.TeamShape{}, seats))
		}
	}
	return started
}

// waits is a histogram with the bins of the hourly sums, so that the two agree. It is stored without its empty bins.
type waits [sums.WaitBins]int32

// quantile is rounded to tenths of a second.
func (w *waits) quantile(share float64) float64 {
	return math.Round(10*sums.WaitQuantile(w[:], share)) / 10
}

// MarshalJSON writes a pair of bin and count for each bin in use.
func (w *waits) MarshalJSON() ([]byte, error) {
	pairs := [][2]int32{}
	for bin, n := range w {
		if n != 0 {
			pairs = append(pairs, [2]int32{int32(bin), n})
		}
	}
	return json.Marshal(pairs)
}

// UnmarshalJSON reads those pairs.
func (w *waits) UnmarshalJSON(text []byte) error {
	var pairs [][2]int32
	if err := json.Unmarshal(text, &pairs); err != nil {
		return err
	}
	for _, pair := range pairs {
		bin := pair[0]
		if bin < 0 || bin >= sums.WaitBins {
			return fmt.Errorf("waits have no bin %d", bin)
		}
		w[bin] = pair[1]
	}
	return nil
}
