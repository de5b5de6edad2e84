package main

import (
	"encoding/base64"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func engineOptions(c *cli.Context) (o actors.Options, err error) {
	o = actors.Options{
		MaxWaiting:       c.Int("max-waiting"),
		PlacementTimeout: c.Duration("placement-timeout"),
		ResultTimeout:    c.Duration("result-timeout"),
		KeepMatches:      c.Duration("keep-matches"), KeepEvents: c.Duration("keep-events"),
	}
	o.Logger, err = newLogger(c)
	if err != nil {
		return o, err
	}
	slog.SetDefault(o.Logger) // a store logs its migration and its damaged rows there
	o.Placer, err = placerOf(c, o.Logger)
	if err != nil {
		return o, err
	}
	o.Receiver, err = receiverOf(c, o.Logger)
	if err != nil {
		return o, err
	}
	if path := c.String("rules"); path != "" {
		o.Rules, err = readServedRules(path, o.Logger)
	}
	return o, err
}

func readServedRules(path string, log *slog.Logger) (domain.Rules, error) {
	return readRulesWith(path, func(warnings ...string) {
		for _, warning := range warnings {
			log.Warn("the rules may not mean what they seem to", "warning", warning)
		}
	})
}

func placerOf(c *cli.Context, log *slog.Logger) (gateway.Placer, error) {
	url := c.String("placement-url")
	agones := c.String("agones")
	switch {
	case url != "" && agones != "":
		return nil, misuse(c, "--placement-url and --agones are two sources of game servers; give one of them")
	case agones != "":
		return gateway.AgonesPlacer(agones, log)
	case url == "":
		return nil, nil
	}
	placer, err := gateway.WebhookPlacer(url, signing("MUSTER_PLACEMENT_SECRET", "MUSTER_PREVIOUS_PLACEMENT_SECRET"))
	if err != nil {
		return nil, fmt.Errorf("--placement-url and MUSTER_PLACEMENT_SECRET: %w", err)
	}
	warnIfShort("MUSTER_PLACEMENT_SECRET", log)
	return placer, nil
}

func receiverOf(c *cli.Context, log *slog.Logger) (*actors.Receiver, error) {
	url := c.String("events-url")
	types := c.StringSlice("events-types")
	if url == "" && len(types) > 0 {
		return nil, misuse(c, "--events-types is for a webhook, which needs --events-url")
	}
	if url == "" {
		return nil, nil
	}
	receiver, err := gateway.EventsWebhook(url, signing("MUSTER_EVENTS_SECRET", "MUSTER_PREVIOUS_EVENTS_SECRET"))
	if err != nil {
		return nil, fmt.Errorf("--events-url and MUSTER_EVENTS_SECRET: %w", err)
	}
	receiver.Types = types
	if err := receiver.Check(); err != nil {
		return nil, fmt.Errorf("--events-types: %w", err)
	}
	warnIfShort("MUSTER_EVENTS_SECRET", log)
	return receiver, nil
}

// signing returns the secrets in two variables, as a webhook takes them.
func signing(present, previous string) string { return secret(present) + " " + secret(previous) }

// warnIfShort is for a variable that holds a webhook's secret.
func warnIfShort(variable string, log *slog.Logger) {
	const advice = "Standard Webhooks asks for at least 24 bytes; make one with: echo whsec_$(openssl rand -base64 32)"
	if key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret(variable), "whsec_")); len(key) < 24 {
		log.Warn(variable+" is short: "+advice, "bytes", len(key))
	}
}

func gatewayOptions(c *cli.Context, log *slog.Logger) (o gateway.Options, err error) {
	o = gateway.Options{
		APIKey: apiKey(), ReadKey: readKey(),
		PreviousAPIKey: secret("MUSTER_PREVIOUS_API_KEY"), PreviousReadKey: secret("MUSTER_PREVIOUS_READ_KEY"),
		AllowOrigins: strings.Join(c.StringSlice("allow-origin"), ","),
		MaxStreams:   c.Int("max-streams"), MaxConnections: c.Int("max-connections"), Logger: log,
	}
	if c.String("tls-cert")+c.String("tls-key") != "" {
		o.TLS, err = gateway.RenewedTLS(c.String("tls-cert"), c.String("tls-key"), log)
		if err != nil {
			return o, domain.ErrInvalid.Errorf("--tls-cert and --tls-key must name a matching pair of PEM files: %v", err)
		}
	}
	return o, nil
}

func newLogger(c *cli.Context) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(c.String("log-level"))) != nil {
		return nil, misuse(c, "--log-level must be debug, info, warn or error")
	}
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(c.String("log-format")) {
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	case "text":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	}
	return nil, misuse(c, "--log-format must be json or text")
}
