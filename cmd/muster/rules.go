package main

import (
	"fmt"
	"io"
	"os"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/flexmatch"
	"github.com/urfave/cli/v2"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:      "rules",
		Usage:     "check a rules file and print it with every default filled in, or import one",
		ArgsUsage: "[FILE]",
		Description: "With no file it prints the built-in rules.\n\nExamples:\n   muster rules > rules.yaml\n" +
			"   muster rules --from-flexmatch ruleset.json --mmr skill > rules.yaml",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "from-flexmatch", Usage: "translate the FlexMatch rule set in `FILE`", TakesFile: true},
			&cli.StringFlag{Name: "queue", Usage: "the `NAME` of the imported queue", DefaultText: "imported"},
			&cli.StringFlag{Name: "mmr", Usage: "the FlexMatch `ATTRIBUTE` that tickets will give as mmr"},
		},
		Action: func(c *cli.Context) error {
			if _, err := arguments(c, 0, 1); err != nil {
				return err
			}
			switch importing := c.IsSet("from-flexmatch"); {
			case importing && c.Args().Present():
				return domain.ErrInvalid.Errorf("give a rules file or --from-flexmatch, not both")
			case importing:
				options := flexmatch.Options{Queue: c.String("queue"), MMR: c.String("mmr")}
				return importFlexMatch(c.String("from-flexmatch"), options)
			case c.IsSet("queue") || c.IsSet("mmr"):
				return domain.ErrInvalid.Errorf("--queue and --mmr need --from-flexmatch")
			}
			rules, err := readRules(c.Args().First())
			if err != nil {
				return err
			}
			return rules.WithModels(nil).WriteYAML(os.Stdout)
		},
	}
}

func importFlexMatch(path string, o flexmatch.Options) error {
	translate := func(r io.Reader) ([]byte, error) {
		ruleSet, err := io.ReadAll(io.LimitReader(r, domain.MaxRulesBytes+1))
		if err != nil {
			return nil, err
		}
		rules, notes, err := flexmatch.Import(ruleSet, o)
		for _, note := range notes {
			fmt.Fprintln(os.Stderr, "note:", note)
		}
		return rules, err
	}
	rules, err := interruptibly(func() ([]byte, error) { return readFile(path, translate) })
	if err == nil {
		_, err = os.Stdout.Write(rules)
	}
	return err
}
