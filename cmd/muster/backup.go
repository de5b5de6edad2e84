package main

import (
	"fmt"
	"os"

	"github.com/muster/muster/actors/store/sqlite"
	"github.com/urfave/cli/v2"
)

func backupCommand() *cli.Command {
	return &cli.Command{
		Name:      "backup",
		Usage:     "copy a SQLite store, also while it is being served",
		ArgsUsage: "NEW_DIR",
		Description: "To restore, serve the copy with --data NEW_DIR.\n\n" +
			"Example:\n" +
			"   muster backup --data ./muster-data ./backups/monday",
		Flags: []cli.Flag{dataFlag()},
		Action: func(c *cli.Context) error {
			args, err := arguments(c, 1, 1)
			if err != nil {
				return err
			} else if os.Getenv("MUSTER_STORE") != "" && !typed(c, "data") {
				return misuse(c, "MUSTER_STORE is set, so the store is in PostgreSQL; back it up with pg_dump, or name a "+
					"SQLite folder with --data")
			}
			if err := sqlite.Backup(c.Context, c.String("data"), args[0]); err != nil {
				return err
			}
			fmt.Fprintf(os.Stderr, "copied %s to %s\n", c.String("data"), args[0])
			return nil
		},
	}
}
