// Package trial runs independent experiments side by side, and tells how far they have come.
package trial

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Progress hears that so many of a stage's steps are done. Calls never overlap. Nil hears nothing.
type Progress func(stage string, done, total int)

// Tell calls the progress, if there is one.
func (p Progress) Tell(stage string, done, total int) {
	if p != nil {
		p(stage, done, total)
	}
}

// Grid runs each setting with each of so many seeds, counted from first, one
// run to a processor. It returns the results by setting and then by seed, or the first error.
func Grid[Setting, Result any](
	ctx context.Context, stage string, progress Progress, settings []Setting, first uint64, seeds int,
	run func(ctx context.Context, setting Setting, seed uint64) (Result, error),
) ([][]Result, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var telling sync.Mutex
	results := make([][]Result, len(settings))
	done := 0
	progress.Tell(stage, 0, len(settings)*seeds)
	for i, setting := range settings {
		results[i] = make([]Result, seeds)
		for n := range seeds {
			group.Go(func() (err error) {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				results[i][n], err = run(ctx, setting, first+uint64(n))
				telling.Lock()
				defer telling.Unlock()
				done++
				progress.Tell(stage, done, len(settings)*seeds)
				return err
			})
		}
	}
	return results, group.Wait()
}
