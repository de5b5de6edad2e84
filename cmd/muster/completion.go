package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a script that completes commands and flags in a shell",
		ArgsUsage:   "bash|zsh|fish",
		Description: "Example:\n   source <(muster completion bash)",
		Action: func(c *cli.Context) error {
			args, err := arguments(c, 1, 1)
			if err != nil {
				return err
			}
			var script string
			switch args[0] {
			case "bash":
				script = bashCompletion(c.App)
			case "zsh":
				script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(c.App)
			case "fish":
				script, err = c.App.ToFishCompletion()
			default:
				err = misuse(c, "%q is not one of bash, zsh, fish", args[0])
			}
			if err == nil {
				_, err = fmt.Print(script)
			}
			return err
		},
	}
}

// bashCompletion lists every word in the script, so that completing never runs a command.
func bashCompletion(app *cli.App) string {
	var cases strings.Builder
	var describe func(path string, commands []*cli.Command, flags []cli.Flag)
	describe = func(path string, commands []*cli.Command, flags []cli.Flag) {
		var words []string
		for _, command := range commands {
			words = append(words, command.Name)
			describe(path+command.Name+" ", command.VisibleCommands(), command.VisibleFlags())
		}
		for _, flag := range flags {
			words = append(words, "--"+flag.Names()[0])
		}
		fmt.Fprintf(&cases, "    %q*) words=%q ;;\n", path, strings.Join(words, " "))
	}
	describe("", app.VisibleCommands(), app.VisibleFlags())
	return `_muster() {
  local words word="${COMP_WORDS[COMP_CWORD]}"
  case "${COMP_WORDS[*]:1:$((COMP_CWORD - 1))} " in
` + cases.String() + `  esac
  [[ -z $word && $words == -* ]] || COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _muster muster
`
}
