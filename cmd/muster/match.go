package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/muster/muster/bench/harness"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func matchCommand() *cli.Command {
	return &cli.Command{
		Name:      "match",
		Usage:     "replay a trace of tickets, and print one match a line",
		ArgsUsage: "TICKETS",
		Description: "TICKETS is JSON Lines or one JSON array, and - is standard input.\n\n" +
			"Example:\n   muster match --search classic docs/sample/tickets.jsonl > matches.jsonl",
		Flags: []cli.Flag{
			rulesFlag(),
			&cli.StringFlag{Name: "search", Usage: "use the search `NAME` in every queue: credit, classic or narrowing"},
			&cli.StringFlag{Name: "layout", Usage: "use the layout `NAME` in every queue: single, grid, quadtree or merged"},
			&cli.IntFlag{Name: "workers", Usage: "give each region up to `N` matchers", DefaultText: "one a processor"},
		},
		Action: match,
	}
}

// chosenRules returns the rules as --search and --layout change them.
func chosenRules(c *cli.Context) (domain.Rules, error) {
	if c.String("rules") == "-" && c.Args().First() == "-" {
		return domain.Rules{}, misuse(c, "only one file can be standard input")
	}
	rules, err := readRules(c.String("rules"))
	if err != nil {
		return rules, err
	}
	for _, q := range rules.Queues {
		q.Search = cmp.Or(domain.Search(strings.ToLower(c.String("search"))), q.Search)
		q.Layout = cmp.Or(domain.Layout(strings.ToLower(c.String("layout"))), q.Layout)
	}
	return rules, rules.Check()
}

func match(c *cli.Context) error {
	args, err := arguments(c, 1, 1)
	if err != nil {
		return err
	} else if c.IsSet("workers") && c.Int("workers") < 1 {
		return misuse(c, "--workers must be 1 or more")
	}
	rules, err := chosenRules(c)
	if err != nil {
		return err
	}
	paceForReading()
	tickets, err := readTrace(args[0], rules)
	if err != nil {
		return err
	}
	players := tickets.Players()
	paceForReplay(players)
	bar := newProgress("players", players)
	summary, err := tickets.Replay(c.Context, harness.ReplayOptions{Workers: c.Int("workers"), Matched: bar.add, Skipped: func(warning string) {
		bar.clear()
		warn(warning)
	}}, os.Stdout)
	if bar.finish(); err == nil {
		fmt.Fprint(os.Stderr, summary)
	}
	return err
}
