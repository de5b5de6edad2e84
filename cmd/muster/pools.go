package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/cmd/muster/internal/remote"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/errgroup"
)

// pools reads and writes whole pools of ratings, through an engine or a service.
type pools struct {
	at interface {
		Pools(context.Context) ([]domain.Pool, error)
		Pool(ctx context.Context, name string) (domain.PoolDetail, error)
		InheritPool(ctx context.Context, pool, from string) error
		Ratings(ctx context.Context, pool string, f actors.RatingFilter) ([]domain.PlayerRating, string, error)
		SetRatings(ctx context.Context, pool string, ratings []domain.PlayerRating) error
	}
}

// retry repeats a request through half a minute of passing faults.
func retry(ctx context.Context, request func() error) error {
	for began := time.Now(); ; {
		err := request()
		mayPass := errors.Is(err, domain.ErrUnavailable) || errors.Is(err, domain.ErrOverloaded)
		if !mayPass || time.Since(began) > 30*time.Second {
			return err
		}
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

func (p pools) list(ctx context.Context) (all []domain.Pool, err error) {
	err = retry(ctx, func() error {
		all, err = p.at.Pools(ctx)
		return err
	})
	return all, err
}

func (p pools) describe(ctx context.Context, name string) (pool domain.PoolDetail, err error) {
	err = retry(ctx, func() error {
		pool, err = p.at.Pool(ctx, name)
		return err
	})
	return pool, err
}

func (p pools) inherit(ctx context.Context, pool, from string) error {
	return retry(ctx, func() error { return p.at.InheritPool(ctx, pool, from) })
}

func namePools(all []domain.Pool) string {
	var names []string
	for _, pool := range all {
		names = append(names, pool.Name)
	}
	return "the pools are " + cmp.Or(strings.Join(names, ", "), "none yet")
}

// scan returns all of a pool's ratings with so many games, in the order of their ids.
func (p pools) scan(ctx context.Context, pool string, minGames int) (all []domain.PlayerRating, err error) {
	f := actors.RatingFilter{ByID: true, MinGames: minGames, Limit: actors.MaxBulkRatings}
	for {
		var page []domain.PlayerRating
		var next string
		err = retry(ctx, func() error {
			page, next, err = p.at.Ratings(ctx, pool, f)
			return err
		})
		all = append(all, page...)
		if err != nil || next == "" {
			return all, err
		}
		f.After = next
	}
}

func (p pools) read(ctx context.Context, pool string) ([]domain.PlayerRating, error) {
	ratings, err := p.scan(ctx, pool, 0)
	if errors.Is(err, domain.ErrNotFound) {
		if all, unlisted := p.list(ctx); unlisted == nil {
			const noPool = "there is no pool %q; %s (one exists once it has a rating, or a queue uses it)"
			err = domain.ErrInvalid.Errorf(noPool, pool, namePools(all))
		}
	}
	return ratings, err
}

// write goes in the order of ids, which is the store's.
func (p pools) write(ctx context.Context, pool string, ratings []domain.PlayerRating) error {
	slices.SortFunc(ratings, func(a, b domain.PlayerRating) int { return strings.Compare(a.ID, b.ID) })
	count := &tally{
		format: "set %d of %d ratings",
		bar:    newProgress("setting ratings", len(ratings)),
		total:  len(ratings),
		told:   time.Now(),
	}
	group, writing := errgroup.WithContext(ctx)
	group.SetLimit(remote.Connections) // the rating actor commits them together
	for some := range slices.Chunk(ratings, actors.MaxBulkRatings) {
		group.Go(func() error {
			err := cmp.Or(writing.Err(), retry(writing, func() error { return p.at.SetRatings(writing, pool, some) }))
			if err == nil {
				count.add(len(some))
			}
			return err
		})
	}
	err := group.Wait()
	count.bar.clear()
	if err != nil {
		return fmt.Errorf("stopped after %d of %d ratings, and is safe to repeat: %w", count.done, count.total, err)
	}
	fmt.Fprintf(os.Stderr, "set %d ratings in the pool %s\n", len(ratings), pool)
	all, _ := p.list(ctx) // the work is done, whatever becomes of the warning
	unused := func(known domain.Pool) bool { return strings.EqualFold(known.Name, pool) && len(known.Queues) == 0 }
	if slices.ContainsFunc(all, unused) {
		warn(fmt.Sprintf("no queue uses the pool %s yet; name it in a queue's rating_pool", pool))
	}
	return nil
}
