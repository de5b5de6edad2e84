package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/bench/load"
	"github.com/urfave/cli/v2"
)

func benchLoadCommand() *cli.Command {
	return &cli.Command{
		Name:  "load",
		Usage: "create tickets over HTTP as fast as a service takes them, and account for each",
		Description: "It starts a service of its own, with a durable store in the temporary folder.\n" +
			"A service at --url is sent MUSTER_API_KEY, and keeps the made-up players.\n\n" +
			"Example:\n   muster bench load --duration 30s --connections 512",
		Flags: []cli.Flag{
			rulesFlag(), queueFlag(),
			&cli.StringFlag{Name: "url", Usage: "drive the service at the loopback `URL`, which has the same rules"},
			&cli.DurationFlag{Name: "duration", Usage: "send tickets for `TIME`, up to 5m", Value: 20 * time.Second},
			&cli.IntFlag{Name: "connections", Usage: "keep `N` requests under way", Value: 256},
			&cli.Uint64Flag{Name: "seed", Usage: "draw the players from `N`", Value: 1},
			&cli.BoolFlag{
				Name: "results", Usage: "also follow the event stream, and post a result for each match",
				DisableDefaultText: true,
			},
			&cli.IntFlag{Name: "players", Usage: "draw from `N` returning players with stored ratings", Value: 200_000},
			&cli.BoolFlag{
				Name: "fresh-players", Usage: "send new players only, with ids in rising order", DisableDefaultText: true,
			},
			&cli.StringFlag{Name: "service", Usage: "start the service from the muster binary at `FILE`, not this one"},
			jsonFlag(),
		},
		Action: benchLoad,
	}
}

func benchLoad(c *cli.Context) (err error) {
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	}
	o := load.Options{
		URL: c.String("url"), APIKey: apiKey(),
		Queue: c.String("queue"), Duration: c.Duration("duration"), Connections: c.Int("connections"),
		Seed: c.Uint64("seed"), Results: c.Bool("results"),
	}
	switch {
	case c.IsSet("service") && c.IsSet("url"):
		return misuse(c, "--service starts a service and --url drives one that runs; give one of them")
	case c.Bool("fresh-players") && c.IsSet("players"):
		return misuse(c, "--fresh-players has no population, so it takes no --players")
	case c.Int("players") < 1:
		return misuse(c, "--players must be at least 1")
	case !c.Bool("fresh-players"):
		o.Players = c.Int("players")
	}
	o.Rules, err = readRules(c.String("rules"))
	if err != nil {
		return err
	}
	if o.URL == "" {
		if c.String("rules") == "-" {
			return misuse(c, "--rules needs a file, since the service reads it too")
		}
		dir, err := os.MkdirTemp("", "muster-load-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		rulesPath, err := skipReadyCheck(&o, c.String("rules"), dir)
		if err != nil {
			return err
		}
		o.APIKey = rand.Text()
		var child *exec.Cmd
		child, o.URL, err = serveInChild(c.String("service"), dir, rulesPath, o.APIKey)
		if err != nil {
			return err
		}
		defer func() { _, _ = child.Process.Kill(), child.Wait() }() // its store is thrown away
	}
	report, err := load.Run(c.Context, o)
	if err != nil {
		return err
	} else if c.Bool("json") {
		return report.WriteJSON(os.Stdout)
	}
	return report.WriteText(os.Stdout)
}

// skipReadyCheck takes the ready check out of the run's queue, since its made-up players answer none.
// It returns the file to serve: the one at path, or else a changed copy in dir.
func skipReadyCheck(o *load.Options, path, dir string) (string, error) {
	_, q, err := o.Rules.Queue(o.Queue)
	if err != nil || q.ReadyCheck == 0 {
		return path, err
	}
	warn("the ready check is skipped, so the figures leave out one request from each player of a match")
	q.ReadyCheck = 0
	var text bytes.Buffer
	if err := o.Rules.WriteYAML(&text); err != nil {
		return "", err
	}
	path = filepath.Join(dir, "rules.yaml")
	return path, os.WriteFile(path, text.Bytes(), 0o600)
}

// serveInChild runs muster serve on a free port, untouched by any MUSTER_ variable,
// and passes on its log once it serves. The binary is this one unless another is given.
func serveInChild(binary, dir, rules, key string) (child *exec.Cmd, url string, err error) {
	if binary == "" {
		binary, err = os.Executable()
		if err != nil {
			return nil, "", err
		}
	}
	child = exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--data", dir, "--rules", rules)
	child.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "MUSTER_") })
	child.Env = append(child.Env, "MUSTER_API_KEY="+key)
	child.Args[0] = os.Args[0]
	pipe, err := child.StderrPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, "", err
	}
	for log := bufio.NewReader(pipe); ; {
		line, err := log.ReadBytes('\n')
		var serving struct{ URL string }
		if json.Unmarshal(line, &serving) == nil && serving.URL != "" {
			go io.Copy(os.Stderr, log) //nolint:errcheck // it ends with the child
			return child, serving.URL, nil
		}
		fmt.Fprintf(os.Stderr, "%s", line)
		if err != nil {
			return nil, "", errors.Join(errors.New("the service did not start"), child.Wait())
		}
	}
}
