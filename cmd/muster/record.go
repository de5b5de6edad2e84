package main

import (
	"context"
	"fmt"
	"os"

	"github.com/muster/muster/cmd/muster/internal/remote"
	"github.com/urfave/cli/v2"
)

func recordCommand() *cli.Command {
	return &cli.Command{
		Name:  "record",
		Usage: "follow a service, and print its tickets as a trace",
		Description: "It runs until it is interrupted, and sends MUSTER_API_KEY, or else MUSTER_READ_KEY.\n\n" +
			"Example:\n   muster record --url http://127.0.0.1:7455 --anonymise --for 1h > evening.jsonl",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "url", Usage: "follow the service at `URL`", Value: "http://127.0.0.1:7455"},
			&cli.BoolFlag{
				Name: "anonymise", Usage: "replace ids, and leave out names, data and avoid lists", DisableDefaultText: true,
			},
			&cli.DurationFlag{Name: "for", Usage: "stop after `TIME`", DefaultText: "never"},
			&cli.StringFlag{
				Name: "after", Usage: "start after the event with this `CURSOR`, if it is still kept", DefaultText: "now",
			},
		},
		Action: recordTrace,
	}
}

func recordTrace(c *cli.Context) error {
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	}
	service, err := remoteService(c)
	if err != nil {
		return err
	}
	ctx := c.Context
	if c.IsSet("for") {
		if err := positive(c, "for", int64(c.Duration("for"))); err != nil {
			return err
		}
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, c.Duration("for"))
		defer stop()
	}
	tickets, err := service.Record(ctx, remote.Recording{
		After: c.String("after"), Anonymise: c.Bool("anonymise"), Tell: func(news string) { fmt.Fprintln(os.Stderr, news) },
	}, os.Stdout)
	if err == nil || tickets > 0 {
		fmt.Fprintf(os.Stderr, "recorded %d tickets\n", tickets)
	}
	return err
}
