package main

import (
	"context"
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
	return &cli.StringFlag{
		Name: "data", Usage: "keep the store in `DIR`", Value: "./muster-data", TakesFile: true, EnvVars: env("data"),
	}
}

func serveCommand() *cli.Command {
	text := func(name, value, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Value: value, Usage: usage, EnvVars: env(name)}
	}
	count := func(name string, value int, usage string) cli.Flag {
		check := func(c *cli.Context, n int) error { return positive(c, name, int64(n)) }
		return &cli.IntFlag{Name: name, Value: value, Usage: usage, EnvVars: env(name), Action: check}
	}
	period := func(name string, value time.Duration, usage string) cli.Flag {
		check := func(c *cli.Context, d time.Duration) error { return positive(c, name, int64(d)) }
		return &cli.DurationFlag{Name: name, Value: value, Usage: usage, EnvVars: env(name), Action: check}
	}
	return &cli.Command{
		Name:  "serve",
		Usage: "run the matchmaking service",
		Description: "Secrets come from the environment alone: MUSTER_API_KEY, MUSTER_READ_KEY, MUSTER_ETCD_PASSWORD,\n" +
			"and MUSTER_PLACEMENT_SECRET and MUSTER_EVENTS_SECRET for the webhooks. While you change a key\n" +
			"or a webhook's secret, give the old one too, as in MUSTER_PREVIOUS_API_KEY. SIGHUP reloads the rules.\n\n" +
			"Example:\n   MUSTER_API_KEY=$(openssl rand -hex 32) muster serve --listen :7455 --rules rules.yaml",
		Flags: append([]cli.Flag{
			listenFlag(), dataFlag(), storeFlag(), rulesFlag(env("rules")...),
			text("tls-cert", "", "serve HTTPS with the certificate in `FILE`"),
			text("tls-key", "", "read its private key from `FILE`"),
			text("placement-url", "", "ask the webhook at `URL` for each match's game server"),
			text("agones", "", "allocate game servers through the Agones allocators that `FILE` lists"),
			period("placement-timeout", 2*time.Minute, "abort a match that has no server after `TIME`"),
			period("result-timeout", 24*time.Hour, "finish a match void that has no result after `TIME`"),
			period("keep-matches", 7*24*time.Hour, "keep ended matches readable for `TIME`"),
			period("keep-events", 24*time.Hour, "keep events resumable for `TIME`"),
			text("events-url", "", "post events to the webhook at `URL`"),
			&cli.StringSliceFlag{
				Name: "events-types", EnvVars: env("events-types"),
				Usage: "post only events of `TYPE`, such as match.ready or ticket.*; repeat it, or use commas",
			},
			count("max-waiting", 1_000_000, "refuse new tickets while `N` are waiting"),
			count("max-streams", 10_000, "refuse new streams and long polls while `N` are open"),
			&cli.IntFlag{
				Name:        "max-connections",
				Usage:       "leave new connections waiting while `N` are open",
				DefaultText: "10000 more than --max-streams",
				EnvVars:     env("max-connections"),
				Action:      func(c *cli.Context, n int) error { return positive(c, "max-connections", int64(n)) },
			},
			&cli.StringSliceFlag{
				Name:    "allow-origin",
				Usage:   "let pages at `ORIGIN` use the routes that tokens use; repeat it, or use commas",
				EnvVars: env("allow-origin"),
			},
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
	options.Cluster, err = clusterOf(c)
	if err != nil {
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
	service := func() (struct{}, error) { return struct{}{}, runService(c, options, access, listener, hangups) }
	_, err = await(c.Context, serveLimit, service)
	if errors.Is(err, errLeftBehind) {
		options.Logger.Warn("leaving without closing the store, which does not answer; all that was acknowledged is stored")
		return nil
	}
	return err
}

// serveLimit is how long the service may take to stop.
const serveLimit = stopLimit - 2*time.Second

func runService(
	c *cli.Context, options actors.Options, access gateway.Options, listener net.Listener, hangups <-chan os.Signal,
) (err error) {
	go paceCollector(c.Context, serviceGarbage)
	options.Store, err = openStore(c)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Store.Close()) }()
	engine, err := actors.Start(c.Context, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()

	service := gateway.New(engine, access)
	go reloadOn(c.Context, hangups, service, c.String("rules"), options.Logger)
	options.Logger.Info("serving", "url", urlOf(listener, access), "store", storeName(c),
		"queues", engine.Rules().Names(), "api_key_set", access.APIKey != "")
	defer options.Logger.Info("stopping")
	return service.Serve(c.Context, listener)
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

// reloadOn reads the rules again at each signal.
func reloadOn(ctx context.Context, signals <-chan os.Signal, service *gateway.Gateway, path string, log *slog.Logger) {
	for {
		select {
		case <-signals:
		case <-ctx.Done():
			return
		}
		if path == "" {
			log.Info("there is no --rules file to reload")
			continue
		}
		service.ReloadRules(ctx, func() (domain.Rules, error) {
			if path == "-" {
				return domain.Rules{}, errors.New("they came from standard input, which cannot be read again")
			}
			return readServedRules(path, log)
		})
	}
}
