package main

import (
	"cmp"
	"strings"

	"github.com/muster/muster/bench/harness"
	"github.com/urfave/cli/v2"
)

func tuneCommand() *cli.Command {
	return &cli.Command{
		Name:      "tune",
		Usage:     "search for the best rules within a budget, and print them",
		ArgsUsage: "[SCENARIO]",
		Description: "SCENARIO is a YAML file, or one of " + strings.Join(harness.Scenarios(), ", ") +
			". The default is loop.\n" +
			"It exits 1 if the rules that it prints miss the budget, on the data it tuned on or on the data it held out.\n\n" +
			"Example:\n   muster tune --budget \"p90 wait under 60 s\" --trace tickets.jsonl > rules.yaml",
		Flags: experimentFlags(
			&cli.StringFlag{
				Name:  "budget",
				Usage: "keep within `LIMITS`, such as \"p90 wait under 60 s in every hour, off role under 10%\"",
			},
			&cli.StringFlag{Name: "trace", Usage: "tune on the tickets in `FILE`, in place of a scenario", TakesFile: true},
			rulesFlag(), queueFlag(),
			&cli.IntFlag{Name: "trials", Usage: "try `N` settings", Value: 39},
		),
		Action: tune,
	}
}

func tune(c *cli.Context) error {
	if _, err := arguments(c, 0, 1); err != nil {
		return err
	} else if !c.IsSet("budget") {
		return misuse(c, `--budget is missing, such as "p90 wait under 60 s"`)
	} else if c.IsSet("trace") && c.Args().Present() {
		return misuse(c, "give a scenario or --trace, not both")
	} else if c.String("trace") == "-" && c.String("rules") == "-" {
		return misuse(c, "only one file can be standard input")
	}
	var shortfall error
	err := experiment(c, func(o harness.Options) (*harness.Result, error) {
		tuning, err := runTuning(c, o)
		if err != nil {
			return nil, err
		}
		shortfall = tuning.Shortfall
		return tuning.Result, nil
	})
	return cmp.Or(err, shortfall)
}

func runTuning(c *cli.Context, o harness.Options) (*harness.Tuning, error) {
	scenario, rules, err := chosenScenario(c)
	if err != nil {
		return nil, err
	}
	goal := harness.Goal{Rules: rules, Queue: c.String("queue"), Budget: c.String("budget"), Trials: c.Int("trials")}
	if !c.IsSet("trace") {
		return harness.TuneScenario(c.Context, o, goal, scenario)
	}
	tickets, err := readTrace(c.String("trace"), rules)
	if err != nil {
		return nil, err
	}
	return harness.TuneTrace(c.Context, o, goal, tickets)
}
