package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/muster/muster/bench/harness"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func simCommand() *cli.Command {
	return &cli.Command{
		Name:      "sim",
		Usage:     "simulate a player base under some rules, and sum up its waits and matches",
		ArgsUsage: "[SCENARIO]",
		Description: "SCENARIO is a YAML file, or one of " + strings.Join(harness.Scenarios(), ", ") +
			". The default is loop.\n\n" +
			"Examples:\n" +
			"   muster sim day --rules rules.yaml --versus patient.yaml --out report\n" +
			"   muster sim world --close syd",
		Flags: experimentFlags(
			rulesFlag(), queueFlag(),
			&cli.StringFlag{
				Name: "versus", Usage: "also run the rules in `FILE`, and set the two side by side", TakesFile: true,
			},
			&cli.StringSliceFlag{
				Name:  "close",
				Usage: "also run the rules with the site `NAME` closed, and set the two side by side; may be repeated",
			},
			&cli.StringFlag{Name: "save-trace", Usage: "write the tickets to `FILE`, one a line", TakesFile: true},
			&cli.StringFlag{Name: "save-matches", Usage: "write the matches to `FILE`, one a line", TakesFile: true},
			&cli.StringFlag{Name: "save-series", Usage: "write the counts at each second to `FILE`, as CSV", TakesFile: true},
			&cli.BoolFlag{Name: "show", Usage: "print the scenario's YAML, and run nothing", DisableDefaultText: true},
		),
		Action: simulate,
	}
}

func simulate(c *cli.Context) error {
	if _, err := arguments(c, 0, 1); err != nil {
		return err
	}
	scenario, rules, err := chosenScenario(c)
	if err != nil {
		return err
	} else if c.Bool("show") {
		_, err := fmt.Print(scenario.YAML())
		return err
	}
	first := harness.Candidate{Name: cmp.Or(c.String("rules"), "built-in"), Rules: rules}
	var others []harness.Candidate
	if path := c.String("versus"); path == first.Name || path == "-" {
		return misuse(c, "--versus needs a file of its own")
	} else if path != "" {
		rules, err = readRules(path)
		if err != nil {
			return err
		}
		others = append(others, harness.Candidate{Name: path, Rules: rules})
	}
	if sites := c.StringSlice("close"); len(sites) > 0 {
		name := "without " + strings.Join(sites, ", ")
		others = append(others, harness.Candidate{Name: name, Rules: first.Rules, Closed: sites})
	}
	return experiment(c, func(o harness.Options) (*harness.Result, error) {
		for _, flag := range []string{"save-trace", "save-matches", "save-series"} {
			if path := c.String(flag); path == "-" {
				return nil, misuse(c, "--%s needs a file, since standard output has the summary", flag)
			} else if path != "" {
				// A bad path is found before the run, and what a good one holds is kept until after it.
				file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
				if err != nil {
					return nil, misuse(c, "--%s: %v", flag, err)
				}
				defer file.Close()
			}
		}
		s, err := harness.Simulate(c.Context, o, scenario, c.String("queue"), first, others...)
		if err != nil {
			return nil, err
		}
		return s.Result, errors.Join(
			save(c.String("save-trace"), s.WriteTrace),
			save(c.String("save-matches"), s.WriteMatches),
			save(c.String("save-series"), s.WriteSeries),
		)
	})
}

// chosenScenario returns the scenario that the argument names, with --rules or else the rules that it was made for.
func chosenScenario(c *cli.Context) (scenario harness.Scenario, rules domain.Rules, err error) {
	if name := cmp.Or(c.Args().First(), "loop"); slices.Contains(harness.Scenarios(), strings.ToLower(name)) {
		scenario, err = harness.BuiltInScenario(name)
	} else if name == "-" && c.String("rules") == "-" {
		err = misuse(c, "only one file can be standard input")
	} else {
		scenario, err = readFile(name, func(r io.Reader) (harness.Scenario, error) { return harness.ReadScenario(name, r) })
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = misuse(c, "%q is neither a file nor one of the scenarios %s",
			c.Args().First(), strings.Join(harness.Scenarios(), ", "))
	}
	if err != nil || c.String("rules") == "" {
		return scenario, scenario.Rules(), err
	}
	rules, err = readRules(c.String("rules"))
	return scenario, rules, err
}

// save writes a file, unless its path is empty.
func save(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	return cmp.Or(write(buffer), buffer.Flush(), file.Close())
}
