package improve

import (
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

func ratedByRole(d *draft.Draft) bool {
	return slices.ContainsFunc(d.Seats, func(s draft.Seat) bool { return s.Taken() && s.Player.RoleMMR != nil })
}

// A roleJudge lets teammates swap roles before a split is judged. Where ratings
// depend on roles, the gap of a split in its cheapest roles says little about its best.
type roleJudge struct{ *Improver }

func (j roleJudge) keep(since draft.Mark) bool {
	score := j.price.Score(j.draft, j.aim)
	swapsMayMend := score.Breach == 0 || score.Broken.Scope == rule.Sides
	if !swapsMayMend || score.Roles >= shape.Forbidden {
		j.draft.Undo(since)
		return false
	}
	for range mostRounds {
		if !j.swapRoles(&score) {
			break
		}
	}
	return j.Improver.keep(since)
}

// swapRoles makes each swap that two teammates do not mind and that lowers a score, and reports whether it made any.
// It commits nothing, so that the whole split can still be undone.
func (j roleJudge) swapRoles(score *price.Score) (swapped bool) {
	d := j.draft
	for i := range d.Seats {
		a := &d.Seats[i]
		for k := j.shape.Teams[a.Team].First; k < i; k++ {
			if !j.swapsFreely(a, &d.Seats[k]) {
				continue
			}
			mark := d.Mark()
			d.Swap(i, k)
			after := j.price.Score(d, j.aim)
			if after.Beats(score) {
				*score, swapped = after, true
			} else {
				d.Undo(mark)
			}
		}
	}
	return swapped
}
