package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/muster/muster/actors/store/postgres"
	"github.com/muster/muster/actors/store/sqlite"
	"github.com/urfave/cli/v2"
)

func moveCommand() *cli.Command {
	return &cli.Command{
		Name:  "move",
		Usage: "copy a SQLite store into an empty PostgreSQL database",
		Description: "Stop the service first, and serve with --store afterwards. The folder is kept.\n\n" +
			"Example:\n   muster move --data ./muster-data --store postgres://muster@localhost/muster",
		Flags:  []cli.Flag{dataFlag(), storeFlag()},
		Action: move,
	}
}

func move(c *cli.Context) (err error) {
	if c.NArg() > 0 || c.String("store") == "" { // an argument is not repeated, as it may be the URL
		return misuse(c, "name the database with --store URL, and give no arguments")
	}
	dir := c.String("data")
	from, err := sqlite.OpenExisting(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	if err := postgres.Import(c.Context, c.String("store"), from); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "copied %s into PostgreSQL; serve it with --store from now on\n", dir)
	return nil
}
