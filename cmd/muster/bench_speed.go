package main

import (
	"github.com/muster/muster/bench/harness"
	"github.com/urfave/cli/v2"
)

func benchSpeedCommand() *cli.Command {
	return &cli.Command{
		Name:  "speed",
		Usage: "time replays, matchers and awkward queues on this machine",
		Description: "It takes about a minute, and wants the machine to itself.\n\n" +
			"Example:\n   muster bench speed --tickets 20000 --json",
		Flags: experimentFlags(
			&cli.IntFlag{Name: "tickets", Usage: "put `N` tickets in each workload", Value: 100_000},
			&cli.IntFlag{Name: "runs", Usage: "report the median of `N` runs", Value: 3},
		),
		Action: func(c *cli.Context) error {
			if _, err := arguments(c, 0, 0); err != nil {
				return err
			}
			return experiment(c, func(o harness.Options) (*harness.Result, error) {
				return harness.Speed(c.Context, o, c.Int("tickets"), c.Int("runs"))
			})
		},
	}
}
