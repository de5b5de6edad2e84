package main

import (
	"fmt"
	"io"
	"os"

	"github.com/muster/muster/bench/harness"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func rulesFlag(envVars ...string) cli.Flag {
	return &cli.StringFlag{
		Name:        "rules",
		Usage:       "read the queues from `FILE`",
		DefaultText: "the built-in rules",
		TakesFile:   true,
		EnvVars:     envVars,
	}
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print the result as JSON", DisableDefaultText: true}
}

// readFile parses a file, or standard input for "-", and names it in any error.
func readFile[T any](path string, parse func(io.Reader) (T, error)) (value T, err error) {
	name, in := "standard input", os.Stdin
	if path != "-" {
		in, err = os.Open(path)
		if err != nil {
			return value, err
		}
		defer in.Close()
		name = path
	}
	value, err = parse(in)
	if err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

// readRules returns the built-in rules for an empty path.
func readRules(path string) (domain.Rules, error) { return readRulesWith(path, warn) }

func readRulesWith(path string, warn func(...string)) (domain.Rules, error) {
	if path == "" {
		return domain.DefaultRules(), nil
	}
	parse := func(r io.Reader) (domain.Rules, error) {
		text, err := io.ReadAll(io.LimitReader(r, domain.MaxRulesBytes+1))
		if err != nil {
			return domain.Rules{}, err
		}
		rules, warnings, err := domain.ReadRules(text)
		for _, warning := range warnings {
			warn(path + ": " + warning)
		}
		return rules, err
	}
	return interruptibly(func() (domain.Rules, error) { return readFile(path, parse) })
}

func readTrace(path string, rules domain.Rules) (*harness.Trace, error) {
	tickets, err := interruptibly(func() (*harness.Trace, error) {
		return readFile(path, func(r io.Reader) (*harness.Trace, error) { return harness.ReadTrace(r, rules) })
	})
	if err == nil {
		warn(tickets.Warnings()...)
	}
	return tickets, err
}

func warn(warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
}
