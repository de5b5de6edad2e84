package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

// prepare gives every command the same treatment of mistakes.
func prepare(commands []*cli.Command) {
	for _, c := range commands {
		c.OnUsageError = usageError
		c.HideHelpCommand = true
		if c.Action == nil {
			c.Action = unknownCommand
		}
		if takesValue(c, "queue") {
			c.Action = namingQueueFlag(c.Action)
		}
		prepare(c.Subcommands)
	}
}

// namingQueueFlag says how to choose a queue, where the rules have several and an action was given none.
func namingQueueFlag(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		err := action(c)
		wrong, ok := errors.AsType[*domain.Error](err)
		lacksQueue := ok && wrong.Field == "queue" && strings.HasPrefix(wrong.Message, "is missing")
		// A line of a trace can lack its queue too, which no flag mends.
		if lacksQueue && !c.IsSet("queue") && !strings.Contains(err.Error(), "line ") {
			return misuse(c, "--%v", wrong)
		}
		return err
	}
}

func misuse(c *cli.Context, format string, args ...any) error {
	return domain.ErrInvalid.Errorf(format+"; see '%s --help'", append(args, c.Command.HelpName)...)
}

func usageError(c *cli.Context, err error, _ bool) error { return misuse(c, "%v", err) }

// unknownCommand is the action of a command that only has others under it.
func unknownCommand(c *cli.Context) error {
	var names []string
	for _, command := range c.Command.VisibleCommands() {
		names = append(names, command.Name)
	}
	if c.Args().Present() {
		return misuse(c, "%q is not one of the commands %s", c.Args().First(), strings.Join(names, ", "))
	}
	return misuse(c, "name a command: %s", strings.Join(names, ", "))
}

// arguments returns the command's arguments, if there are from least to most.
func arguments(c *cli.Context, least, most int) ([]string, error) {
	if c.NArg() < least {
		return nil, misuse(c, "%s is missing", c.Command.ArgsUsage)
	} else if c.NArg() > most {
		return nil, misuse(c, "%q is one argument too many", c.Args().Get(most))
	}
	return c.Args().Slice(), nil
}

// flagsFirst moves a command's flags ahead of its arguments, since cli takes
// whatever follows the first argument for more of them.
func flagsFirst(app *cli.App, args []string) []string {
	command := &cli.Command{Subcommands: app.Commands}
	at := 1
	for ; at < len(args) && command.Command(args[at]) != nil; at++ {
		command = command.Command(args[at])
	}
	if len(command.Subcommands) > 0 {
		return args
	}
	var flags, rest []string
	for i := at; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			rest = append(rest, args[i+1:]...)
			i = len(args)
		case len(arg) < 2 || arg[0] != '-':
			rest = append(rest, arg)
		case !takesValue(command, arg):
			flags = append(flags, arg)
		case i+1 == len(args):
			return slices.Concat(args[:at], flags, args[i:]) // for cli to say that its value is missing
		default:
			flags = append(flags, arg, args[i+1])
			i++
		}
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		rest = nil // or cli would look for a topic of that name
	}
	return slices.Concat(args[:at], flags, []string{"--"}, rest)
}

// typed reports whether a flag is on the command line, which cli does not tell from its variable being set.
func typed(c *cli.Context, flag string) bool {
	args := c.Lineage()[1].Args().Tail()
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if name, _, _ := strings.Cut(strings.TrimLeft(args[i], "-"), "="); name == flag {
			return true
		} else if takesValue(c.Command, args[i]) {
			i++
		}
	}
	return false
}

func takesValue(command *cli.Command, arg string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		valued, ok := f.(cli.DocGenerationFlag)
		return ok && valued.TakesValue() && slices.Contains(f.Names(), strings.TrimLeft(arg, "-"))
	})
}

func positive(c *cli.Context, flag string, n int64) error {
	if n <= 0 {
		return misuse(c, "--%s must be more than 0", flag)
	}
	return nil
}
