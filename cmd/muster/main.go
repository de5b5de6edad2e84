// Command muster is a matchmaker for team games: a service, a replay tool and a harness.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func main() { os.Exit(run(os.Args)) }

// run returns the exit code: 0 for success, 2 for bad input or usage, and 1 for anything else.
func run(args []string) int {
	ctx, stop := untilSignal()
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	dropEmptyVariables()
	app := newApp()
	runApp := func() (struct{}, error) { return struct{}{}, app.RunContext(ctx, flagsFirst(app, args)) }
	_, err := await(ctx, stopLimit, runApp)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		err = interrupted(err)
	}
	fmt.Fprintln(os.Stderr, "muster:", err)
	for _, badInput := range []error{domain.ErrInvalid, domain.ErrTooLarge, fs.ErrNotExist, fs.ErrExist, syscall.EISDIR} {
		if errors.Is(err, badInput) {
			return 2
		}
	}
	return 1
}

// dropEmptyVariables lets the defaults stand, since cli takes an empty variable for a value, and Compose's ${X}
// makes those.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "MUSTER_") && strings.TrimSpace(value) == "" {
			_ = os.Unsetenv(name) // fails only on a name that no variable has
		}
	}
}

func newApp() *cli.App {
	app := &cli.App{
		Name:  "muster",
		Usage: "match solo and party tickets into fair teams",
		Commands: []*cli.Command{
			demoCommand(),
			serveCommand(),
			backupCommand(),
			moveCommand(),
			ratingsCommand(),
			reportCommand(),
			recordCommand(),
			matchCommand(),
			balanceCommand(),
			rateCommand(),
			rulesCommand(),
			simCommand(),
			studyCommand(),
			tuneCommand(),
			benchCommand(),
			versionCommand(),
			completionCommand(),
		},
		Action:                    unknownCommand,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // or cli would exit, skipping what is deferred
		Version:                   version(),
		DisableSliceFlagSeparator: true,
	}
	prepare(app.Commands)
	return app
}
