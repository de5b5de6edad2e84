package sim

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"gonum.org/v1/gonum/stat"
)

// mostSightings bounds what record_queue keeps.
const mostSightings = 1_000_000

// A Line follows each region's queue ticket by ticket.
type Line struct {
	Sightings []Sighting
	Teams     []Team

	waiting  map[string][]string  // tickets by region, oldest first
	lastTeam map[string]time.Time // by region
}

// A Sighting is one waiting ticket at one second.
type Sighting struct {
	At             time.Duration
	Region, Ticket string
	Place          int // 1 is the oldest
	PrimaryRole    string
	MMR, WaitS     float64
	Estimate       *domain.Estimate // as it stood then
	Provisional    bool             // in the narrowing search's best team so far
}

// A Team is one side of a match, as it left the line.
type Team struct {
	domain.Team
	Match string
	At    time.Duration
	// TookS is how long the search was at it: since the region's match before, or since its first member came.
	TookS, LongestWaitS float64
	Spread, Deviation   float64 // of its players' MMR
	Places              []int   // of its players
}

func (l *Line) join(a *domain.Arrival) {
	if l.waiting == nil {
		l.waiting = map[string][]string{}
		l.lastTeam = map[string]time.Time{}
	}
	l.waiting[a.Region] = append(l.waiting[a.Region], a.ID)
}

func (l *Line) leave(region, ticket string) {
	if i := slices.Index(l.waiting[region], ticket); i >= 0 {
		l.waiting[region] = slices.Delete(l.waiting[region], i, i+1)
	}
}

func (l *Line) match(m *domain.Match, epoch time.Time) {
	for _, side := range m.Teams {
		team := Team{Team: side, Match: m.ID, At: m.MatchedAt.Sub(epoch)}
		var mmr []float64
		for _, seat := range side.Players {
			mmr = append(mmr, seat.MMR)
			team.LongestWaitS = max(team.LongestWaitS, seat.WaitS)
			team.Places = append(team.Places, 1+slices.Index(l.waiting[m.Region], seat.Ticket))
		}
		team.Spread = slices.Max(mmr) - slices.Min(mmr)
		team.Deviation = stat.PopStdDev(mmr, nil)
		team.TookS = min(team.LongestWaitS, m.MatchedAt.Sub(l.lastTeam[m.Region]).Seconds())
		l.Teams = append(l.Teams, team)
	}
	l.lastTeam[m.Region] = m.MatchedAt
}

// look asks the engine about everyone who waits.
func (l *Line) look(ctx context.Context, engine *actors.Virtual, queue string, at time.Duration) error {
	for _, region := range slices.Sorted(maps.Keys(l.waiting)) {
		if len(l.Sightings)+len(l.waiting[region]) > mostSightings {
			return domain.ErrTooLarge.Errorf("it passed the limit of %d rows after %v; turn it off, or shorten the run",
				mostSightings, at).In("record_queue")
		}
		view, err := engine.Region(ctx, queue, region)
		if err != nil {
			return err
		}
		for i, id := range l.waiting[region] {
			t, err := engine.Ticket(ctx, id)
			if err != nil {
				return err
			}
			mmr, _ := t.Means()
			l.Sightings = append(l.Sightings, Sighting{
				At: at, Region: region, Ticket: id, Place: i + 1, PrimaryRole: t.Players[0].PrimaryRole, MMR: mmr,
				WaitS:       engine.Now().Sub(t.QueuedAt).Seconds(),
				Estimate:    t.Estimate,
				Provisional: slices.Contains(view.Provisional, id),
			})
		}
	}
	return nil
}
