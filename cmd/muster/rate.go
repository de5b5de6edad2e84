package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/muster/muster/bench/history"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func rateCommand() *cli.Command {
	return &cli.Command{
		Name:      "rate",
		Usage:     "rate players from finished games, predicting each before learning from it",
		ArgsUsage: "HISTORY",
		Description: `HISTORY is JSON with one game a line, such as {"id":"g1","teams":[["p1"],["p2"]],"winner":0},` +
			"\nor Muster's own finished matches, or CSV with a row for each player, duel or game.\n\n" +
			"Examples:\n   muster rate --model all --out report docs/sample/history.jsonl\n" +
			"   muster rate --load docs/sample/history.jsonl\n" +
			"   muster rate races.csv --columns game=race,player=driver,rank=place --skip-bad\n" +
			"   muster rate tennis.csv --columns winner=winner_name,loser=loser_name,at=date\n" +
			"   muster rate chess.csv --team White --team Black --result Result --sides white,black\n" +
			"   muster rate doubles.csv --team a1,a2 --team b1,b2 --score sa,sb",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{
				Name: "model", Usage: "rate by `MODEL`: adaptive, elo or openskill; all compares them",
				DefaultText: "the queue's",
			},
			rulesFlag(),
			&cli.StringFlag{
				Name: "queue", Usage: "take the model's constants and the pool from the queue `NAME`",
				DefaultText: "the only one",
			},
		}, historyFlags(), []cli.Flag{
			&cli.IntFlag{Name: "top", Usage: "list the best `N` players; JSON has them all", Value: 20},
			jsonFlag(), outFlag(),
			&cli.BoolFlag{
				Name: "load", Usage: "set the ratings in the store, in the queue's pool; " +
					"--rules then defaults to MUSTER_RULES, or the stored ones",
				DisableDefaultText: true,
			},
			dataFlag(), storeFlag(),
		}),
		Action: rate,
	}
}

func rate(c *cli.Context) error {
	args, err := arguments(c, 1, 1)
	err = cmp.Or(err, positive(c, "top", c.Int64("top")), checkOneStore(c))
	if err != nil {
		return err
	}
	q, err := ratedQueue(c)
	if err != nil {
		return err
	}
	models, err := chosenModels(c, q)
	if err != nil {
		return err
	}
	games, err := readHistory(c, args[0])
	if err != nil {
		return err
	}
	out, err := outFolder(c)
	if err != nil {
		return err
	}
	var results history.Comparison
	for _, model := range models {
		q.Rating = model
		results = append(results, games.Rate(q))
	}
	if c.Bool("load") {
		if err := loadPool(c, q, results[0]); err != nil {
			return err
		}
	}
	if err := printRated(c, results); err != nil || out == "" {
		return err
	}
	return results.WriteReport(out)
}

func printRated(c *cli.Context, results history.Comparison) error {
	switch one := len(results) == 1; {
	case one && c.Bool("json"):
		return json.NewEncoder(os.Stdout).Encode(results[0])
	case one:
		return results[0].WriteText(os.Stdout, c.Int("top"))
	case c.Bool("json"):
		byModel := map[domain.RatingModel]history.Result{}
		for _, result := range results {
			byModel[result.Model] = result
		}
		return json.NewEncoder(os.Stdout).Encode(byModel)
	}
	return results.WriteText(os.Stdout)
}

func chosenModels(c *cli.Context, q *domain.Queue) ([]domain.RatingModel, error) {
	all := []domain.RatingModel{domain.RatingAdaptive, domain.RatingElo, domain.RatingOpenSkill}
	switch model := cmp.Or(domain.RatingModel(strings.ToLower(c.String("model"))), q.Model()); {
	case slices.Contains(all, model):
		return []domain.RatingModel{model}, nil
	case model != "all":
		return nil, misuse(c, "--model must be adaptive, elo, openskill or all, not %q", model)
	case c.Bool("load"):
		return nil, misuse(c, "--load needs one model, not --model all")
	}
	return all, nil
}

func ratedQueue(c *cli.Context) (*domain.Queue, error) {
	read := chosenRules
	if c.Bool("load") { // the pool must be the one that the service reads
		read = rulesToLoad
	}
	rules, err := read(c)
	if err != nil {
		return nil, err
	}
	_, q, err := rules.Queue(c.String("queue"))
	if err != nil {
		return nil, fmt.Errorf("--%w", err)
	}
	return q, nil
}
