package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/store/sqlite"
	"github.com/muster/muster/bench/history"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func ratingsCommand() *cli.Command {
	flags := func(more ...cli.Flag) []cli.Flag {
		url := &cli.StringFlag{Name: "url", Usage: "work through the service at `URL`, with MUSTER_API_KEY, in place of a store", DefaultText: "none"}
		return append(more, url, dataFlag(), storeFlag())
	}
	return &cli.Command{
		Name:  "ratings",
		Usage: "export and import a pool's ratings, or start a season",
		Subcommands: []*cli.Command{{
			Name: "export", Usage: "print a pool's ratings as CSV, the highest first", ArgsUsage: "POOL",
			Description: "Example:\n   muster ratings export ranked --url http://127.0.0.1:7455 > ranked.csv",
			Flags:       flags(), Action: exportRatings,
		}, {
			Name: "import", Usage: "set ratings from CSV with the columns id and mmr, and perhaps games and uncertainty", ArgsUsage: "POOL FILE",
			Description: "The whole file is checked first. It is safe to repeat.\n\nExample:\n   muster ratings import ranked ranked.csv --url http://127.0.0.1:7455",
			Flags:       flags(), Action: importRatings,
		}, {
			Name: "reset", Usage: "copy a pool's ratings to another, drawn toward their mean", ArgsUsage: "FROM TO",
			Description: "Then give the queue rating_pool: TO. It is safe to repeat.\n\nExample:\n   muster ratings reset season1 season2 --keep 0.5 --url http://127.0.0.1:7455",
			Flags:       flags(&cli.Float64Flag{Name: "keep", Usage: "keep this `SHARE` of each distance from the mean, from 0 to 1", Value: 0.5}),
			Action:      resetRatings,
		}},
	}
}

// withPools does some work on the ratings of a service or of a store. Only work that fills a store may make one.
func withPools(c *cli.Context, mayMake bool, work func(pools) error) (err error) {
	if c.IsSet("url") {
		if typed(c, "data") || typed(c, "store") {
			return misuse(c, "--url names a service, which has its own store; leave out --data and --store")
		}
		service, err := newRemotePools(c.String("url"))
		if err != nil {
			return misuse(c, "%v", err)
		}
		return work(pools{service})
	} else if err := checkOneStore(c); err != nil {
		return err
	}
	var store *actors.Store
	if storeURL(c) == "" && !mayMake {
		store, err = sqlite.OpenExisting(c.String("data"))
	} else {
		store, err = openStore(c)
	}
	if err != nil {
		return fmt.Errorf("%w\nfor a service that is running, give --url", err)
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	engine, err := actors.StartIdle(c.Context, store)
	if err != nil {
		return err
	}
	return errors.Join(work(pools{engine}), engine.Close())
}

func exportRatings(c *cli.Context) error {
	args, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	return withPools(c, false, func(p pools) error {
		ratings, err := p.read(c.Context, args[0])
		if err != nil {
			return err
		}
		slices.SortStableFunc(ratings, func(a, b domain.PlayerRating) int { return cmp.Compare(b.MMR, a.MMR) })
		return history.WriteRatings(os.Stdout, func(yield func(history.Player, error) bool) {
			for i := 0; i < len(ratings) && yield(history.Player{ID: ratings[i].ID, Rating: ratings[i].Rating}, nil); i++ {
			}
		})
	})
}

func importRatings(c *cli.Context) error {
	args, err := arguments(c, 2, 2)
	if err != nil {
		return err
	} else if err := domain.CheckID("POOL", args[0]); err != nil {
		return err
	}
	players, err := readFile(args[1], func(r io.Reader) ([]history.Player, error) {
		players, warnings, err := history.ReadRatings(r)
		warn(warnings...)
		return players, err
	})
	if err != nil {
		return err
	}
	ratings := make([]domain.PlayerRating, len(players))
	for i, p := range players {
		ratings[i] = domain.PlayerRating{ID: p.ID, Rating: p.Rating}
	}
	return withPools(c, true, func(p pools) error { return p.write(c.Context, args[0], ratings) })
}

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
	there, err := p.page(ctx, to, 1)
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
