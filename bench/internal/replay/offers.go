package replay

import (
	"strconv"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// A docket numbers matches as they form, and keeps back one that offers seats, and those
// after it, until the offer is over. So each match is shown once, with all its joiners.
type docket struct {
	formed int
	held   []*domain.Match
	open   map[string]*domain.Match // those that are held, by the engine's id
}

// settle returns the matches that can no longer change by a time.
func (d *docket) settle(r actors.Report, now time.Time) []*domain.Match {
	numbered := make([]domain.Match, len(r.Matches))
	for i, m := range r.Matches {
		d.formed++
		numbered[i] = *m
		d.held = append(d.held, &numbered[i])
		numbered[i].ID = "m" + strconv.Itoa(d.formed)
		if m.Backfill != nil {
			d.open[m.ID] = &numbered[i]
		}
	}
	for _, m := range r.Updated {
		if held := d.open[m.ID]; held != nil {
			id := held.ID
			*held = *m
			held.ID = id
		}
	}
	for id, m := range d.open {
		if m.Backfill == nil || m.Backfill.Until.Before(now) {
			m.Backfill = nil
			delete(d.open, id)
		}
	}
	n := 0
	for n < len(d.held) && d.held[n].Backfill == nil {
		n++
	}
	settled := d.held[:n:n]
	d.held = d.held[n:]
	if len(d.held) == 0 {
		d.held = nil
	}
	return settled
}
