package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

// env names the variable that stands for a flag of the service.
func env(flag string) []string {
	return []string{"MUSTER_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))}
}

func listenFlag() cli.Flag {
	return &cli.StringFlag{Name: "listen", Usage: "listen on `ADDR`", Value: "127.0.0.1:7455", EnvVars: env("listen")}
}

func dataFlag() cli.Flag {
	return &cli.StringFlag{Name: "data", Usage: "keep the store in `DIR`", Value: "./muster-data", TakesFile: true, EnvVars: env("data")}
}

func serveCommand() *cli.Command {
	text := func(name, value, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Value: value, Usage: usage, EnvVars: env(name)}
	}
	count := func(name string, value int, usage string) cli.Flag {
		return &cli.IntFlag{Name: name, Value: value, Usage: usage, EnvVars: env(name), Action: func(c *cli.Context, n int) error {
			return positive(c, name, int64(n))
		}}
	}
	period := func(name string, value time.Duration, usage string) cli.Flag {
		return &cli.DurationFlag{Name: name, Value: value, Usage: usage, EnvVars: env(name), Action: func(c *cli.Context, d time.Duration) error {
			return positive(c, name, int64(d))
		}}
	}
	return &cli.Command{
		Name:  "serve",
		Usage: "run the matchmaking service",
		Description: "Secrets come from the environment alone: MUSTER_API_KEY, MUSTER_ETCD_PASSWORD, and\n" +
			"MUSTER_PLACEMENT_SECRET for the webhook. SIGHUP reloads the rules.\n\n" +
			"Example:\n   MUSTER_API_KEY=$(openssl rand -hex 32) muster serve --listen :7455 --rules rules.yaml",
		Flags: append([]cli.Flag{
			listenFlag(), dataFlag(), storeFlag(), rulesFlag(env("rules")...),
			text("tls-cert", "", "serve HTTPS with the certificate in `FILE`"),
			text("tls-key", "", "read its private key from `FILE`"),
			text("placement-url", "", "ask the webhook at `URL` for each match's game server"),
			period("placement-timeout", 2*time.Minute, "abort a match that has no server after `TIME`"),
			period("result-timeout", 24*time.Hour, "finish a match void that has no result after `TIME`"),
			period("keep-matches", time.Hour, "keep ended matches readable for `TIME`"),
			period("keep-events", time.Hour, "keep events resumable for `TIME`"),
			count("max-waiting", 1_000_000, "refuse new tickets while `N` are waiting"),
			count("max-streams", 10_000, "refuse new streams while `N` are open"),
			text("log-format", "json", "write the log as `FORMAT`: json or text"),
			text("log-level", "info", "log from `LEVEL` up: debug, info, warn or error"),
		}, clusterFlags()...),
		Action: serve,
	}
}

func serve(c *cli.Context) (err error) {
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	} else if err := checkOneStore(c); err != nil {
		return err
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	options, err := engineOptions(c)
	if err != nil {
		return err
	}
	if options.Cluster, err = clusterOf(c); err != nil {
		return err
	}
	access, err := gatewayOptions(c, options.Logger)
	if err != nil {
		return err
	}
	listener, err := listen(c.String("listen"), access)
	if err != nil {
		return err
	}
	defer listener.Close()
	if options.Store, err = openStore(c); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Store.Close()) }()
	engine, err := actors.Start(c.Context, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()

	go reloadOn(c.Context, hangups, engine, c.String("rules"), options.Logger)
	options.Logger.Info("serving", "url", urlOf(listener, access), "store", storeName(c), "queues", options.Rules.Names(), "api_key_set", access.APIKey != "")
	defer options.Logger.Info("stopping")
	return gateway.New(engine, access).Serve(c.Context, listener)
}

func engineOptions(c *cli.Context) (o actors.Options, err error) {
	o = actors.Options{
		MaxWaiting: c.Int("max-waiting"), PlacementTimeout: c.Duration("placement-timeout"), ResultTimeout: c.Duration("result-timeout"),
		KeepMatches: c.Duration("keep-matches"), KeepEvents: c.Duration("keep-events"),
	}
	if o.Logger, err = newLogger(c); err != nil {
		return o, err
	}
	if url := c.String("placement-url"); url != "" {
		if o.Place, err = gateway.Webhook(url, os.Getenv("MUSTER_PLACEMENT_SECRET")); err != nil {
			return o, fmt.Errorf("--placement-url and MUSTER_PLACEMENT_SECRET: %w", err)
		}
	}
	o.Rules, err = readRules(c.String("rules"))
	return o, err
}

func gatewayOptions(c *cli.Context, log *slog.Logger) (gateway.Options, error) {
	o := gateway.Options{APIKey: strings.TrimSpace(os.Getenv("MUSTER_API_KEY")), MaxStreams: c.Int("max-streams"), Logger: log}
	if c.String("tls-cert")+c.String("tls-key") != "" {
		certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
		if err != nil {
			return o, domain.ErrInvalid.Errorf("--tls-cert and --tls-key must name a matching pair of PEM files: %v", err)
		}
		o.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	return o, nil
}

func newLogger(c *cli.Context) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(c.String("log-level"))) != nil {
		return nil, misuse(c, "--log-level must be debug, info, warn or error")
	}
	switch options := (&slog.HandlerOptions{Level: level}); strings.ToLower(c.String("log-format")) {
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	case "text":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	}
	return nil, misuse(c, "--log-format must be json or text")
}

func listen(address string, access gateway.Options) (net.Listener, error) {
	listener, err := gateway.Listen(address, access)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is taken; stop what is using it, or add --listen 127.0.0.1:0 for any free port", address)
	}
	return listener, err
}

func urlOf(listener net.Listener, access gateway.Options) string {
	if access.TLS != nil {
		return "https://" + listener.Addr().String()
	}
	return "http://" + listener.Addr().String()
}

// reloadOn reads the rules again at each signal. A bad file keeps the old ones.
func reloadOn(ctx context.Context, signals <-chan os.Signal, engine *actors.Engine, path string, log *slog.Logger) {
	for {
		select {
		case <-signals:
		case <-ctx.Done():
			return
		}
		rules, err := domain.Rules{}, errors.New("they came from standard input, which cannot be read again")
		if path != "-" {
			rules, err = readRules(path)
		}
		if err == nil {
			err = engine.SetRules(ctx, rules)
		}
		if err != nil {
			log.Error("keeping the old rules", "cause", err)
		} else {
			log.Info("reloaded the rules", "queues", rules.Names())
		}
	}
}
