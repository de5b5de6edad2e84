package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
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
		Description: `HISTORY is JSON with one game a line, such as {"id":"g1","teams":[["p1"],["p2"]],"winner":0}, or Muster's own` + "\n" +
			"finished matches, or CSV with the columns game,player,team,rank.\n\n" +
			"Examples:\n   muster rate --model openskill --load docs/sample/history.jsonl\n" +
			"   muster rate races.csv --columns game=race,player=driver,rank=place --skip-bad\n" +
			"   muster rate doubles.csv --team a1,a2 --team b1,b2 --score sa,sb",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "model", Usage: "rate by `MODEL`: elo or openskill", DefaultText: "the queue's"},
			rulesFlag(),
			&cli.StringFlag{Name: "queue", Usage: "take the model's constants and the pool from the queue `NAME`", DefaultText: "the only one"},
			&cli.GenericFlag{Name: "columns", Usage: "rename the CSV columns game, player, team, rank, score or won, as `game=race,…`", Value: new(lists)},
			&cli.GenericFlag{Name: "team", Usage: "read CSV with a row a game, and a team's players in `COLUMNS`; once for each team", Value: new(lists)},
			&cli.GenericFlag{Name: "score", Usage: "read each --team's score from one of `COLUMNS`; the highest wins", Value: new(lists)},
			&cli.BoolFlag{Name: "skip-bad", Usage: "pass over games that cannot be rated, and count them", DisableDefaultText: true},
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
	format, err := historyFormat(c)
	if err != nil {
		return err
	}
	result, err := readFile(args[0], func(r io.Reader) (history.Result, error) {
		result, warnings, err := format.Rate(q, r)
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

// lists is a flag that keeps each of its uses as a list of its own.
type lists [][]string

func (l *lists) String() string { return strings.Join(slices.Concat(*l...), ",") }

func (l *lists) Set(value string) error {
	names := strings.Split(value, ",")
	for i := range names {
		if names[i] = strings.TrimSpace(names[i]); names[i] == "" {
			return errors.New("a column's name is empty")
		}
	}
	*l = append(*l, names)
	return nil
}

func historyFormat(c *cli.Context) (history.Format, error) {
	given := func(flag string) lists { return *c.Generic(flag).(*lists) }
	f := history.Format{Columns: map[string]string{}, Teams: given("team"), Scores: slices.Concat(given("score")...), SkipBad: c.Bool("skip-bad")}
	for _, pair := range slices.Concat(given("columns")...) {
		column, name, _ := strings.Cut(pair, "=")
		if name == "" {
			return f, misuse(c, "--columns needs pairs such as game=race, not %q", pair)
		}
		f.Columns[strings.ToLower(strings.TrimSpace(column))] = strings.TrimSpace(name)
	}
	return f, nil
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
