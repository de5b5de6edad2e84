package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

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
			"Examples:\n   muster match --search classic docs/sample/tickets.jsonl > matches.jsonl\n" +
			"   muster match yesterday.jsonl --rules rules.yaml --versus patient.yaml",
		Flags: []cli.Flag{
			rulesFlag(),
			&cli.StringFlag{Name: "search", Usage: "use the search `NAME` in every queue: credit, classic or narrowing"},
			&cli.StringFlag{Name: "layout", Usage: "use the layout `NAME` in every queue: single, grid, quadtree or merged"},
			&cli.IntFlag{Name: "workers", Usage: "give each region up to `N` matchers", DefaultText: "one a processor"},
			&cli.StringFlag{
				Name:      "versus",
				Usage:     "also run the rules in `FILE`, and print the two sets of figures in place of matches",
				TakesFile: true,
			},
			outFlag(), jsonFlag(),
		},
		Action: match,
	}
}

// chosenRules returns the rules as --search and --layout change them.
func chosenRules(c *cli.Context) (domain.Rules, error) {
	if c.String("rules") == "-" && c.Args().First() == "-" {
		return domain.Rules{}, misuse(c, "only one file can be standard input")
	}
	return rulesAsFlagged(c, c.String("rules"))
}

func rulesAsFlagged(c *cli.Context, path string) (domain.Rules, error) {
	rules, err := readRules(path)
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
	if c.IsSet("versus") {
		return matchVersus(c, args[0], rules)
	} else if c.IsSet("json") || c.IsSet("out") {
		return misuse(c, "--json and --out are for --versus; matches are always JSON, on standard output")
	}
	go paceCollector(c.Context, replayGarbage)
	bar := newProgress("players matched", 1)
	bar.bar.ChangeMax(-1) // how many there are is not known until the trace ends
	options := harness.ReplayOptions{Workers: c.Int("workers"), Matched: bar.add, Skipped: func(warning string) {
		bar.clear()
		warn(warning)
	}}
	summary, err := readFile(args[0], func(r io.Reader) (string, error) {
		replay := func() (string, error) { return harness.Replay(c.Context, options, rules, r, os.Stdout) }
		return await(c.Context, time.Second, replay)
	})
	bar.finish()
	if err == nil {
		fmt.Fprint(os.Stderr, summary)
	}
	return err
}

func matchVersus(c *cli.Context, path string, rules domain.Rules) error {
	first := harness.Candidate{Name: cmp.Or(c.String("rules"), "built-in"), Rules: rules}
	second := harness.Candidate{Name: c.String("versus")}
	if second.Name == first.Name || second.Name == "-" || second.Name == "" {
		return misuse(c, "--versus needs a file of its own")
	}
	var err error
	second.Rules, err = rulesAsFlagged(c, second.Name)
	if err != nil {
		return err
	}
	text, err := interruptibly(func() ([]byte, error) { return readFile(path, io.ReadAll) })
	if err != nil {
		return err
	}
	return experiment(c, func(o harness.Options) (*harness.Result, error) {
		result, warnings, err := harness.Compare(c.Context, o, text, first, second)
		warn(warnings...)
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
		return result, err
	})
}
