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

// storeURL is empty if the store is SQLite's. A typed --data beats MUSTER_STORE.
func storeURL(c *cli.Context) string {
	if typed(c, "data") && !typed(c, "store") {
		return ""
	}
	return c.String("store")
}

func checkOneStore(c *cli.Context) error {
	if typed(c, "data") && storeURL(c) != "" {
		return misuse(c, "--data and --store name two stores; give one of them")
	}
	return nil
}

func openStore(c *cli.Context) (*actors.Store, error) {
	if url := storeURL(c); url != "" {
		return postgres.Open(c.Context, url)
	}
	return sqlite.Open(c.String("data"))
}

// storeName leaves out the URL, which may have a password.
func storeName(c *cli.Context) string {
	if storeURL(c) != "" {
		return "PostgreSQL"
	}
	return "SQLite at " + c.String("data")
}
