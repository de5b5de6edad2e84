package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/history"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func rateCommand() *cli.Command {
	return &cli.Command{
		Name:      "rate",
		Usage:     "rate players from finished games, predicting each before learning from it",
		ArgsUsage: "HISTORY",
		Description: `HISTORY has one game a line, such as {"id":"g1","teams":[["p1"],["p2"]],"winner":0}.` + "\n\n" +
			"Example:\n   muster rate --model openskill --load docs/sample/history.jsonl",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "model", Usage: "rate by `MODEL`: elo or openskill", DefaultText: "the queue's"},
			rulesFlag(),
			&cli.StringFlag{Name: "queue", Usage: "take the model's constants and the pool from the queue `NAME`", DefaultText: "the only one"},
			&cli.IntFlag{Name: "top", Usage: "list the best `N` players; JSON has them all", Value: 20},
			jsonFlag(),
			&cli.BoolFlag{Name: "load", Usage: "set the ratings in the store, in the queue's pool; --rules then defaults to MUSTER_RULES", DisableDefaultText: true},
			dataFlag(), storeFlag(),
		},
		Action: rate,
	}
}

func rate(c *cli.Context) error {
	args, err := arguments(c, 1, 1)
	if err = cmp.Or(err, positive(c, "top", c.Int64("top")), checkOneStore(c)); err != nil {
		return err
	}
	q, err := ratedQueue(c)
	if err != nil {
		return err
	}
	result, err := readFile(args[0], func(r io.Reader) (history.Result, error) {
		result, warnings, err := history.Rate(q, r)
		warn(warnings...)
		return result, err
	})
	if err != nil {
		return err
	}
	if c.Bool("load") {
		if err := loadRatings(c, q.RatingPool, result.Ratings()); err != nil {
			return err
		}
	}
	if c.Bool("json") {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	return result.WriteText(os.Stdout, c.Int("top"))
}

func ratedQueue(c *cli.Context) (*domain.Queue, error) {
	if c.Bool("load") && !c.IsSet("rules") { // the pool must be the one that the service reads
		if err := c.Set("rules", os.Getenv("MUSTER_RULES")); err != nil {
			return nil, err
		}
	}
	rules, err := chosenRules(c)
	if err != nil {
		return nil, err
	}
	_, q, err := rules.Queue(c.String("queue"))
	if err != nil {
		return nil, fmt.Errorf("--%w", err)
	}
	q.Rating = cmp.Or(domain.RatingModel(strings.ToLower(c.String("model"))), q.Rating)
	if q.Rating != domain.RatingElo && q.Rating != domain.RatingOpenSkill {
		return nil, misuse(c, "--model must be elo or openskill, not %q", q.Rating)
	}
	return q, nil
}

func loadRatings(c *cli.Context, pool string, ratings map[string]domain.Rating) error {
	store, err := openStore(c)
	if err != nil {
		return err
	}
	if err := errors.Join(actors.LoadRatings(c.Context, store, pool, ratings), store.Close()); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "loaded %d ratings into the pool %s, in %s\n", len(ratings), pool, storeName(c))
	return nil
}
