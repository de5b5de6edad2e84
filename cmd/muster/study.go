package main

import (
	"strings"

	"github.com/muster/muster/bench/harness"
	"github.com/urfave/cli/v2"
)

func studyCommand() *cli.Command {
	return &cli.Command{
		Name:      "study",
		Usage:     "repeat an experiment over several seeds, beside the published figures",
		ArgsUsage: "NAME",
		Description: "NAME is one of " + strings.Join(harness.Studies(), ", ") + ", or all.\n" +
			"A figure with ± is the mean over the seeds, and its 95% confidence interval.\n\n" +
			"Example:\n   muster study duos --out report",
		Flags: experimentFlags(&cli.IntFlag{Name: "seeds", Usage: "run each setting `N` times", Value: 10}),
		Action: func(c *cli.Context) error {
			args, err := arguments(c, 1, 1)
			if err != nil {
				return err
			}
			return experiment(c, func(o harness.Options) (*harness.Result, error) {
				return harness.Study(c.Context, o, args[0], c.Int("seeds"))
			})
		},
	}
}
