package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func resetRatings(c *cli.Context) error {
	args, err := arguments(c, 2, 2)
	if err != nil {
		return err
	}
	from, to, keep := strings.TrimSpace(args[0]), strings.TrimSpace(args[1]), c.Float64("keep")
	if !(keep >= 0 && keep <= 1) {
		return misuse(c, "--keep must be from 0 to 1, not %v", keep)
	} else if strings.EqualFold(from, to) {
		return misuse(c, "FROM and TO are one pool, so a repeat would reset it twice; name a new one for the new season")
	} else if err := domain.CheckID("TO", to); err != nil {
		return err
	}
	return withPools(c, false, func(p pools) error {
		all, err := p.list(c.Context)
		if err != nil {
			return err
		}
		found := false
		for _, pool := range all {
			// The pools of a queue's roles go along with its own.
			if n := len(from); pool.Players > 0 && len(pool.Name) >= n && strings.EqualFold(pool.Name[:n], from) && (len(pool.Name) == n || pool.Name[n] == ':') {
				if found, err = true, reset(c.Context, p, pool.Name, to+pool.Name[n:], keep); err != nil {
					return err
				}
			}
		}
		if !found {
			return domain.ErrInvalid.Errorf("pool %q has no ratings; %s", from, named(all))
		}
		return nil
	})
}

// reset leaves alone those who have played in the new pool, so that a late repeat undoes no game.
func reset(ctx context.Context, p pools, from, to string, keep float64) error {
	ratings, err := p.read(ctx, from)
	if err != nil {
		return err
	}
	there, err := p.scan(ctx, to, 1)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return err
	}
	played := make(map[string]bool, len(there))
	for _, r := range there {
		played[r.ID] = true
	}
	soften(ratings, keep)
	all := len(ratings)
	if ratings = slices.DeleteFunc(ratings, func(r domain.PlayerRating) bool { return played[r.ID] }); len(ratings) < all {
		warn(fmt.Sprintf("%d players have played in %s already, and keep their ratings there", all-len(ratings), to))
	}
	return p.write(ctx, to, ratings)
}

// soften draws MMRs toward their mean and uncertainties toward a newcomer's, and starts the count of games again.
func soften(ratings []domain.PlayerRating, keep float64) {
	mean, newcomer := 0.0, domain.DefaultQueue().OpenSkill.Sigma
	for _, r := range ratings {
		mean += r.MMR
	}
	mean /= float64(len(ratings))
	for i := range ratings {
		r := &ratings[i]
		if r.MMR, r.Games = max(0, min(keep*r.MMR+(1-keep)*mean, domain.MaxMMR)), 0; r.Uncertainty > 0 {
			r.Uncertainty = max(r.Uncertainty, keep*r.Uncertainty+(1-keep)*newcomer)
		}
	}
}
