package main

import (
	"strings"

	"github.com/muster/muster/bench/harness"
	"github.com/urfave/cli/v2"
)

func benchLayoutsCommand() *cli.Command {
	return &cli.Command{
		Name:      "layouts",
		Usage:     "run every layout on the same work, and count its broadcasts, wake-ups, searches and CPU",
		ArgsUsage: "[TICKETS]",
		Description: "It runs your own trace if you give one, or else the built-in workloads:\n" +
			strings.Join(harness.Workloads(), ", ") + ".\n\n" +
			"Example:\n   muster bench layouts --workload peak --out report",
		Flags: experimentFlags(
			rulesFlag(), queueFlag(),
			&cli.StringSliceFlag{Name: "workload", Usage: "run only the workload `NAME`; may be repeated"},
			&cli.IntFlag{Name: "seeds", Usage: "run each patrol on `N` maps", Value: 10},
		),
		Action: benchLayouts,
	}
}

func benchLayouts(c *cli.Context) error {
	args, err := arguments(c, 0, 1)
	if err != nil {
		return err
	}
	rules, err := chosenRules(c)
	if err != nil {
		return err
	}
	work := harness.Work{
		Rules: rules, Queue: c.String("queue"), Workloads: c.StringSlice("workload"), Seeds: c.Int("seeds"),
	}
	if len(args) > 0 {
		work.Trace, err = readTrace(args[0], rules)
		if err != nil {
			return err
		}
	}
	return experiment(c, func(o harness.Options) (*harness.Result, error) {
		return harness.Layouts(c.Context, o, work)
	})
}
