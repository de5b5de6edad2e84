package main

import (
	"os"

	"github.com/muster/muster/bench/harness"
	"github.com/urfave/cli/v2"
)

func queueFlag() cli.Flag {
	return &cli.StringFlag{Name: "queue", Usage: "use the queue `NAME`, if the rules have several"}
}

func outFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "out", Usage: "write an HTML report, its plots and its data as CSV into `DIR`", TakesFile: true,
	}
}

// outFolder makes the folder that --out names, if any, so that a wrong one is known before the work.
func outFolder(c *cli.Context) (string, error) {
	out := c.String("out")
	if out == "-" {
		return "", misuse(c, "--out needs a folder, since standard output has the result")
	} else if out != "" {
		if err := os.MkdirAll(out, 0o777); err != nil {
			return "", misuse(c, "--out: %v", err)
		}
	}
	return out, nil
}

// experimentFlags are those of every command that calls [experiment], after its own.
func experimentFlags(own ...cli.Flag) []cli.Flag {
	return append(own,
		&cli.Uint64Flag{Name: "seed", Usage: "draw everything random from `N`", Value: 1},
		outFlag(), jsonFlag(),
	)
}

// experiment runs part of the harness, shows its progress, and writes its result as the flags ask.
func experiment(c *cli.Context, run func(harness.Options) (*harness.Result, error)) error {
	out, err := outFolder(c)
	if err != nil {
		return err
	}
	result, err := run(harness.Options{Seed: c.Uint64("seed"), Progress: showStages()})
	if err != nil {
		return err
	}
	write := result.WriteText
	if c.Bool("json") {
		write = result.WriteJSON
	}
	if err := write(os.Stdout); err != nil || out == "" {
		return err
	}
	return result.WriteReport(out)
}
