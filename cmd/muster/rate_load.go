package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/store/sqlite"
	"github.com/muster/muster/bench/history"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

// rulesToLoad returns the rules that a service would follow on the store, with each pool's model:
// those of --rules or MUSTER_RULES, or else the stored ones.
func rulesToLoad(c *cli.Context) (rules domain.Rules, err error) {
	if !c.IsSet("rules") {
		if err := c.Set("rules", os.Getenv("MUSTER_RULES")); err != nil {
			return rules, err
		}
	}
	rules, err = chosenRules(c)
	if err != nil {
		return rules, err
	}
	store, err := openExistingStore(c)
	if errors.Is(err, fs.ErrNotExist) { // none is made until the history has been read
		return rules, nil
	}
	if err != nil {
		return rules, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	engine, err := actors.StartIdle(c.Context, store)
	if err != nil {
		return rules, err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	if c.String("rules") == "" {
		return engine.Rules(), nil
	}
	return engine.SettleModels(c.Context, rules)
}

func openExistingStore(c *cli.Context) (*actors.Store, error) {
	if storeURL(c) == "" {
		return sqlite.OpenExisting(c.String("data"))
	}
	return openStore(c)
}

// loadPool stores a history's ratings in a queue's pool, with what it taught.
func loadPool(c *cli.Context, q *domain.Queue, result history.Result) error {
	store, err := openStore(c)
	if err != nil {
		return err
	}
	ratings := result.Ratings()
	if err := errors.Join(actors.LoadPool(c.Context, store, q, ratings, result.Learned), store.Close()); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "loaded %d ratings into the pool %s, in %s\n", len(ratings), q.RatingPool, storeName(c))
	return nil
}
