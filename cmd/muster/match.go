package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/replay"
	"github.com/muster/muster/bench/trace"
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
	players := countPlayers(tickets.Items)
	paceForReplay(players)
	engine, err := replay.Start(c.Context, rules, c.Int("workers"))
	if err != nil {
		return err
	}
	defer engine.Close()

	var tally replay.Tally
	out, bar := replay.NewWriter(os.Stdout), newProgress("players", players)
	err = replay.Run(c.Context, engine, tickets.Items, func(r actors.Report) error {
		tally.Add(r)
		for _, refusal := range r.Refused {
			bar.clear()
			warn(skipped(tickets, refusal))
		}
		for _, m := range r.Matches {
			bar.add(len(m.Teams) * len(m.Teams[0].Players))
		}
		return out.Write(r.Matches)
	})
	bar.finish()
	if err = cmp.Or(err, out.Close()); err == nil {
		fmt.Fprint(os.Stderr, tally.Summary())
	}
	return err
}

func countPlayers(arrivals []domain.Arrival) (n int) {
	for i := range arrivals {
		n += len(arrivals[i].Players)
	}
	return n
}

func skipped(tickets trace.File[domain.Arrival], r actors.Refusal) string {
	why := "it repeats an earlier line"
	if r.Err != nil {
		why = r.Err.Error()
	}
	return fmt.Sprintf("line %d: skipped ticket %q: %s", tickets.Lines[r.Arrival], tickets.Items[r.Arrival].ID, why)
}
