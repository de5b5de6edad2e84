package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/bench/crowd"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

const mostDemoPlayers = 20_000

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:  "demo",
		Usage: "run the service with simulated players, and watch it on the dashboard",
		Description: "The players use the HTTP API: they queue, play a short game, and queue again.\n" +
			"The store is in memory, so nothing is left behind. MUSTER_API_KEY and MUSTER_READ_KEY work as for serve.\n\n" +
			"Examples:\n   muster demo --players 3000 --listen 127.0.0.1:8080\n   muster demo --game royale",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "players", Usage: "simulate `N` players, up to 20,000", Value: 1000},
			&cli.StringFlag{
				Name:        "game",
				Usage:       "play the recipe `NAME`: " + strings.Join(crowd.Games(), ", "),
				DefaultText: "the built-in 5v5",
			},
			listenFlag(),
		},
		Action: demo,
	}
}

func demo(c *cli.Context) (err error) {
	players := c.Int("players")
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	} else if players < 1 || players > mostDemoPlayers {
		return misuse(c, "--players must be from 1 to %d, not %d", mostDemoPlayers, players)
	}
	rules := demoRules()
	if c.IsSet("game") {
		rules, err = crowd.Game(c.String("game"))
		if err != nil {
			return misuse(c, "--game: %v", err)
		}
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	access := gateway.Options{APIKey: apiKey(), ReadKey: readKey(), Logger: log}
	listener, err := listen(c.String("listen"), access)
	if err != nil {
		return err
	}
	defer listener.Close()
	options := actors.Options{Rules: rules, Logger: log, KeepMatches: 10 * time.Minute, KeepEvents: 5 * time.Minute}
	engine, err := actors.Start(c.Context, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()

	address := urlOf(listener, access)
	fmt.Printf("Dashboard: %s\n", address)
	fmt.Fprintf(os.Stderr, "Simulated players: %d. Ctrl-C stops the demo.\n", players)
	return untilOneEnds(c.Context,
		func(ctx context.Context) error { return gateway.New(engine, access).Serve(ctx, listener) },
		func(ctx context.Context) error { return crowd.Play(ctx, rules, address, access.APIKey, players) },
		func(ctx context.Context) error { return showStatus(ctx, engine) },
	)
}

// demoRules are the built-in ones, with tiers for the dashboard to show.
func demoRules() domain.Rules {
	rules := domain.DefaultRules()
	for _, q := range rules.Queues {
		q.Tiers = []domain.Tier{{Name: "Bronze"}, {Name: "Silver", From: 1400}, {Name: "Gold", From: 1700}}
	}
	return rules
}

// untilOneEnds runs tasks at once, stops them all when one ends, and returns their errors.
func untilOneEnds(ctx context.Context, tasks ...func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var running sync.WaitGroup
	failures := make([]error, len(tasks))
	for i, task := range tasks {
		running.Go(func() {
			defer stop()
			failures[i] = task(ctx)
		})
	}
	running.Wait()
	return errors.Join(failures...)
}

// showStatus keeps one line fresh on a terminal, and elsewhere adds one now and then.
func showStatus(ctx context.Context, engine *actors.Engine) error {
	every, format := 5*time.Second, "%s\n"
	if onTerminal() {
		every, format = time.Second, "\r\x1b[K%s"
		defer fmt.Fprintln(os.Stderr)
	}
	for ticks := time.Tick(every); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		if queues, err := engine.Queues(ctx); err == nil { // a busy engine only delays the line
			fmt.Fprintf(os.Stderr, format, demoStatus(queues[0]))
		}
	}
}

func demoStatus(q domain.QueueStats) string {
	var busiest domain.RegionStats
	perMinute := 0.0
	for _, region := range q.Regions {
		perMinute += region.Recent.MatchesPerMinute
		if region.Recent.Matches > busiest.Recent.Matches {
			busiest = region
		}
	}
	if perMinute == 0 {
		return fmt.Sprintf("%d waiting, no match yet", q.Players)
	}
	return fmt.Sprintf("%d waiting, %.0f matches a minute, median wait %.0f s in %s",
		q.Players, perMinute, busiest.Recent.WaitP50S, busiest.Name)
}
