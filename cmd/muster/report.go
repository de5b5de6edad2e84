package main

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/bench/harness"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:  "report",
		Usage: "print how a service's matchmaking went, over as much as the last 90 days",
		Description: "A TIME is a date in UTC such as 2026-01-31, a moment such as 2026-01-31T20:00:00+01:00, or so long " +
			"ago as 36h or 7d.\nIt sends MUSTER_API_KEY, or else MUSTER_READ_KEY.\n\n" +
			"Examples:\n   muster report --queue ranked --since 24h\n" +
			"   muster report --url http://127.0.0.1:7455 --by day --out quarter",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "url", Usage: "ask the service at `URL`", Value: "http://127.0.0.1:7455"},
			&cli.StringFlag{Name: "queue", Usage: "count only the queue `NAME`", DefaultText: "all together"},
			&cli.StringFlag{Name: "region", Usage: "count only the region `NAME`", DefaultText: "all together"},
			&cli.StringFlag{Name: "since", Usage: "start with the hour that has `TIME`", DefaultText: "90 days ago"},
			&cli.StringFlag{Name: "until", Usage: "end with the last hour that starts before `TIME`", DefaultText: "now"},
			&cli.StringFlag{Name: "by", Usage: "print a row for each `PERIOD`: hour, day or rules_version", Value: "hour"},
			&cli.BoolFlag{Name: "csv", Usage: "print the rows as CSV", DisableDefaultText: true},
			jsonFlag(), outFlag(),
		},
		Action: printReport,
	}
}

func printReport(c *cli.Context) error {
	query, err := reportQuery(c, time.Now())
	if err != nil {
		return err
	}
	service, err := remoteService(c)
	if err != nil {
		return err
	}
	out, err := outFolder(c)
	if err != nil {
		return err
	}
	report, err := service.Report(c.Context, query)
	if err != nil {
		return err
	}
	if len(report.Rows) == 0 {
		warn("the service counted nothing there; check any --queue, --region, --since and --until")
	}
	result := harness.ShowReport(query, report)
	write := result.WriteText
	if c.Bool("json") {
		write = result.WriteJSON
	} else if c.Bool("csv") {
		write = result.WriteCSV
	}
	if err := write(os.Stdout); err != nil || out == "" {
		return err
	}
	return result.WriteReport(out)
}

func reportQuery(c *cli.Context, now time.Time) (q domain.ReportQuery, err error) {
	if _, err := arguments(c, 0, 0); err != nil {
		return q, err
	}
	if c.Bool("json") && c.Bool("csv") {
		return q, misuse(c, "give only one of --json and --csv")
	}
	q = domain.ReportQuery{Queue: c.String("queue"), Region: c.String("region"), By: domain.Period(c.String("by"))}
	q.Since, err = momentOf(c, "since", now)
	if err != nil {
		return q, err
	}
	q.Until, err = momentOf(c, "until", now)
	return q, err
}

// momentOf reads a flag's date, moment or length of time before now. One that is not set is zero.
func momentOf(c *cli.Context, flag string, now time.Time) (time.Time, error) {
	text := c.String(flag)
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		return now.Add(-ago), nil
	}
	if count, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return now.UTC().AddDate(0, 0, -int(days)), nil
		}
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	const forms = "2026-01-31, 2026-01-31T20:00:00Z, 36h or 7d"
	return time.Time{}, misuse(c, "--%s needs a time such as %s, not %.40q", flag, forms, text)
}
