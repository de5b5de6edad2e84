package main

import (
	"os"

	"github.com/urfave/cli/v2"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:        "rules",
		Usage:       "check a rules file, and print it with every default filled in",
		ArgsUsage:   "[FILE]",
		Description: "With no file it prints the built-in rules.\n\nExample:\n   muster rules > rules.yaml",
		Action: func(c *cli.Context) error {
			if _, err := arguments(c, 0, 1); err != nil {
				return err
			}
			rules, err := readRules(c.Args().First())
			if err != nil {
				return err
			}
			return rules.WriteYAML(os.Stdout)
		},
	}
}
