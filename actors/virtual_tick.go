package actors

import (
	"cmp"
	"context"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
)

// A turn is one region's tick.
type turn struct {
	region *region.Region
	letter *call.Letter
}

// tick runs the regions that are due at a moment: side by side, unless they have tickets in common.
func (v *Virtual) tick(ctx context.Context, at time.Time) (err error) {
	due := v.agenda.takeDue(at)
	v.moveTo(at)
	v.ticked = at
	var turns []turn
	if slices.ContainsFunc(due, (*region.Region).HasShared) {
		turns, err = v.takeTurns(ctx, at, due)
	} else {
		for _, r := range due {
			turns = append(turns, startTurn(ctx, r, at))
		}
	}
	for _, t := range turns {
		outcomes, failure := await(t.letter)
		if failure != nil {
			err = failure
			v.agenda.note(t.region) // it may not have had the tick
			continue
		}
		did := outcomes[0].Reply.(*region.Ticked)
		v.report.Matches = append(v.report.Matches, did.Matches...)
		v.report.Updated = append(v.report.Updated, did.Updated...)
		v.report.TimedOut = append(v.report.TimedOut, did.TimedOut...)
	}
	return err
}

func startTurn(ctx context.Context, r *region.Region, at time.Time) turn {
	return turn{r, r.Post(ctx, &region.Bundle{Inputs: []region.Input{{Message: &region.Tick{}, At: at}}})}
}

// takeTurns ticks regions one after another, each with the news of those before it. It looks at whether one
// is due only at its turn, since that news can wake it. The turns come back in the order of their keys.
func (v *Virtual) takeTurns(ctx context.Context, at time.Time, due []*region.Region) (turns []turn, err error) {
	noTickNow := func(r *region.Region) bool { return !r.NextTick(at.Add(-1)).Equal(at) && !slices.Contains(due, r) }
	regions := slices.DeleteFunc(v.host.Regions(), noTickNow)
	slices.SortFunc(regions, func(a, b *region.Region) int {
		return cmp.Or(cmp.Compare(lot(a.Key.Queue, at), lot(b.Key.Queue, at)), store.CompareKeys(a.Key, b.Key))
	})
	for _, r := range regions {
		if next, hasWork := r.Due(); !hasWork || next.After(at) {
			continue
		}
		turns = append(turns, startTurn(ctx, r, at))
		_, _ = turns[len(turns)-1].letter.Await() // the caller reads its outcome
		err = cmp.Or(err, v.herald.Flush(ctx))
	}
	slices.SortFunc(turns, func(a, b turn) int { return store.CompareKeys(a.region.Key, b.region.Key) })
	return turns, err
}

// lot is a queue's draw for its place among the turns of a moment. It favours none, and every replay repeats it.
func lot(queue string, at time.Time) uint64 {
	name := fnv.New64a()
	_, _ = name.Write([]byte(queue)) // a hash takes every write
	return rand.NewPCG(name.Sum64(), uint64(at.UnixNano())).Uint64()
}
