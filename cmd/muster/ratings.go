package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/history"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func ratingsCommand() *cli.Command {
	flags := func(more ...cli.Flag) []cli.Flag {
		url := &cli.StringFlag{
			Name:        "url",
			Usage:       "work through the service at `URL`, with MUSTER_API_KEY, in place of a store",
			DefaultText: "none",
		}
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
			Name:      "import",
			Usage:     "set ratings from CSV with the columns id and mmr, and perhaps games and uncertainty",
			ArgsUsage: "POOL FILE",
			Description: "The whole file is checked first. It is safe to repeat.\n\n" +
				"Example:\n" +
				"   muster ratings import ranked ranked.csv --url http://127.0.0.1:7455",
			Flags: flags(columnsFlag("id, mmr, games or uncertainty", "id=Player")), Action: importRatings,
		}, {
			Name: "reset", Usage: "copy a pool's ratings to another, drawn toward their mean", ArgsUsage: "FROM TO",
			Description: "Then give the queue rating_pool: TO. It is safe to repeat.\n\n" +
				"Example:\n" +
				"   muster ratings reset season1 season2 --keep 0.5 --url http://127.0.0.1:7455",
			Flags: flags(
				&cli.Float64Flag{Name: "keep", Usage: "keep this `SHARE` of each distance from the mean, from 0 to 1", Value: 0.5},
				&cli.Float64Flag{Name: "uncertainty", Usage: "start everyone with an uncertainty of at least `N`"},
			),
			Action: resetRatings,
		}},
	}
}

// withPools does some work on the ratings of a service or of a store. Only work that fills a store may
// make one, and only where it was told to.
func withPools(c *cli.Context, mayMake bool, work func(pools) error) (err error) {
	if c.IsSet("url") {
		if typed(c, "data") || typed(c, "store") {
			return misuse(c, "--url names a service, which has its own store; leave out --data and --store")
		}
		service, err := remoteService(c)
		if err != nil {
			return err
		}
		return work(pools{service})
	} else if err := checkOneStore(c); err != nil {
		return err
	}
	open := openExistingStore
	if mayMake && c.IsSet("data") {
		open = openStore
	}
	store, err := open(c)
	namesNoStore := storeURL(c) == "" && !c.IsSet("data")
	if errors.Is(err, fs.ErrNotExist) && mayMake && namesNoStore {
		return misuse(c, "say where the ratings go: --url for a running service, --data for a folder, or --store")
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
		return history.WriteRatings(os.Stdout, ratings)
	})
}

func importRatings(c *cli.Context) error {
	args, err := arguments(c, 2, 2)
	if err != nil {
		return err
	} else if err := domain.CheckID("POOL", args[0]); err != nil {
		return err
	}
	columns, err := columnNames(c)
	if err != nil {
		return err
	}
	ratings, err := readFile(args[1], func(r io.Reader) ([]domain.PlayerRating, error) {
		ratings, warnings, err := history.ReadRatings(r, columns)
		warn(warnings...)
		return ratings, err
	})
	if err != nil {
		return err
	}
	return withPools(c, true, func(p pools) error {
		if len(ratings) == 0 {
			warn(fmt.Sprintf("%s has a header and no ratings, so no pool was made or changed", args[1]))
			return nil
		}
		return p.write(c.Context, args[0], ratings)
	})
}
