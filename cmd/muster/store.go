package main

import (
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/store/postgres"
	"github.com/muster/muster/actors/store/sqlite"
	"github.com/urfave/cli/v2"
)

func storeFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "store", Usage: "keep the store in PostgreSQL at `URL`, such as postgres://muster@localhost/muster",
		DefaultText: "none", EnvVars: env("store"), // or help could show the variable's password
	}
}

// openStore opens PostgreSQL if --store is given, and otherwise SQLite in --data.
func openStore(c *cli.Context) (*actors.Store, error) {
	if url := c.String("store"); url != "" {
		return postgres.Open(c.Context, url)
	}
	return sqlite.Open(c.String("data"))
}
