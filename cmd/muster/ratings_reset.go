package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
	"github.com/urfave/cli/v2"
)

// A season says how ratings go from one pool into the next.
type season struct {
	// keep is the share that stays of each distance from the mean.
	keep float64
	// uncertainty is the least that anyone starts with.
	uncertainty float64
}

func resetRatings(c *cli.Context) error {
	args, err := arguments(c, 2, 2)
	if err != nil {
		return err
	}
	from, to := strings.TrimSpace(args[0]), strings.TrimSpace(args[1])
	next := season{c.Float64("keep"), c.Float64("uncertainty")}
	switch {
	case !(next.keep >= 0 && next.keep <= 1):
		return misuse(c, "--keep must be from 0 to 1, not %v", next.keep)
	case !(next.uncertainty >= 0 && next.uncertainty <= domain.MaxMMR):
		return misuse(c, "--uncertainty must be from 0 to %d, not %v", domain.MaxMMR, next.uncertainty)
	case strings.EqualFold(from, to):
		return misuse(c, "FROM and TO are one pool, so a repeat would reset it twice; name a new one for the new season")
	}
	if err := domain.CheckID("TO", to); err != nil {
		return err
	}
	return withPools(c, false, func(p pools) error { return next.begin(c.Context, p, from, to) })
}

// begin resets a pool, and the pools of its roles along with it.
func (s season) begin(ctx context.Context, p pools, from, to string) error {
	all, err := p.list(ctx)
	if err != nil {
		return err
	}
	var suffixes []string // empty for the pool itself, and such as ":tank" for a role
	for _, pool := range all {
		n := min(len(from), len(pool.Name))
		suffix := pool.Name[n:]
		isOwnOrRole := strings.EqualFold(pool.Name[:n], from) && (suffix == "" || suffix[0] == ':')
		if isOwnOrRole && pool.Players > 0 {
			suffixes = append(suffixes, suffix)
		}
	}
	if len(suffixes) == 0 {
		return domain.ErrInvalid.Errorf("pool %q has no ratings; %s", from, namePools(all))
	}
	if !slices.Contains(suffixes, "") { // it may yet hold what its roles have learned
		if err := p.inherit(ctx, to, from); err != nil && !errors.Is(err, domain.ErrNotFound) {
			return err
		}
	}
	for _, suffix := range suffixes {
		if err := s.reset(ctx, p, from+suffix, to+suffix); err != nil {
			return err
		}
	}
	return nil
}

// reset leaves alone those who have played in the new pool, so that a late repeat undoes no game.
func (s season) reset(ctx context.Context, p pools, from, to string) error {
	old, err := p.describe(ctx, from)
	if err != nil {
		return err
	}
	ratings, err := p.read(ctx, from)
	if err != nil {
		return err
	}
	if err := p.inherit(ctx, to, from); err != nil {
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
	s.soften(ratings, old.Model)
	all := len(ratings)
	ratings = slices.DeleteFunc(ratings, func(r domain.PlayerRating) bool { return played[r.ID] })
	if len(ratings) < all {
		warn(fmt.Sprintf("%d players have played in %s already, and keep their ratings there", all-len(ratings), to))
	}
	return p.write(ctx, to, ratings)
}

// soften draws MMRs toward their mean and uncertainties toward a newcomer's, and makes everyone provisional.
func (s season) soften(ratings []domain.PlayerRating, model domain.RatingModel) {
	newcomer := float64(rating.NewcomerUncertainty) // also for a pool that was only imported, and has no model yet
	if model == domain.RatingOpenSkill {
		newcomer = domain.DefaultQueue().OpenSkill.Sigma
	}
	mean := 0.0
	for _, r := range ratings {
		mean += r.MMR
	}
	mean /= float64(len(ratings))
	for i, r := range ratings {
		next := domain.Rating{MMR: max(0, min(s.keep*r.MMR+(1-s.keep)*mean, domain.MaxMMR)), Provisional: true}
		switch {
		case r.Uncertainty > 0:
			next.Uncertainty = max(r.Uncertainty, s.keep*r.Uncertainty+(1-s.keep)*newcomer, s.uncertainty)
		case s.uncertainty > 0: // with no games, none of its own would stand for a newcomer's
			next.Uncertainty = max(newcomer, s.uncertainty)
		}
		ratings[i].Rating = next
	}
}
