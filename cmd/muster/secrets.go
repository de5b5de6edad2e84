package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/muster/muster/cmd/muster/internal/remote"
	"github.com/urfave/cli/v2"
)

// secret reads one from the environment. None has a flag, since other users can see a command line.
func secret(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

func apiKey() string  { return secret("MUSTER_API_KEY") }
func readKey() string { return secret("MUSTER_READ_KEY") }

// remoteService is the one at --url, under the stronger of the keys that are set.
func remoteService(c *cli.Context) (remote.Service, error) {
	service, err := remote.At(c.String("url"), cmp.Or(apiKey(), readKey()))
	if err != nil {
		return service, misuse(c, "--url: %v", err)
	}
	return service, nil
}
