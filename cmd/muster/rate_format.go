package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/bench/history"
	"github.com/urfave/cli/v2"
)

// historyFlags say how to read a history.
func historyFlags() []cli.Flag {
	list := func(name, usage string) cli.Flag {
		return &cli.GenericFlag{Name: name, Usage: usage, Value: new(lists)}
	}
	return []cli.Flag{
		columnsFlag("game, player, team, rank, score, won, winner, loser, "+
			"at, side, neutral, party, performance or weight", "game=race"),
		list("team", "read CSV with a row a game, and a team's players in `COLUMNS`; once for each team"),
		list("score", "read each team's score from one of `COLUMNS`; the highest wins"),
		&cli.StringFlag{Name: "result", Usage: "read the first --team's result, such as 1, ½-½ or L, from `COLUMN`"},
		list("sides", "give each --team's side one of the `NAMES`, as home,away, so that its advantage is learned"),
		&cli.StringFlag{Name: "dates", Usage: "read 3/4/2025 in the `ORDER` dmy or mdy", DefaultText: "as the file shows"},
		&cli.BoolFlag{
			Name: "skip-bad", Usage: "pass over games that cannot be rated, and count them",
			DisableDefaultText: true,
		},
	}
}

func readHistory(c *cli.Context, path string) (*history.History, error) {
	columns, err := columnNames(c)
	if err != nil {
		return nil, err
	}
	format := history.Format{
		Columns: columns, Teams: listsOf(c, "team"), Scores: slices.Concat(listsOf(c, "score")...),
		Result: strings.TrimSpace(c.String("result")), Sides: slices.Concat(listsOf(c, "sides")...),
		Dates: strings.ToLower(c.String("dates")), SkipBad: c.Bool("skip-bad"),
	}
	return readFile(path, func(r io.Reader) (*history.History, error) {
		games, warnings, err := format.Read(r)
		warn(warnings...)
		return games, err
	})
}

// columnsFlag takes a file's own names for some columns, which [columnNames] returns.
func columnsFlag(columns, example string) cli.Flag {
	usage := "give the file's own names for the CSV columns " + columns + ", as `" + example + ",…`"
	return &cli.GenericFlag{Name: "columns", Usage: usage, Value: new(lists)}
}

func columnNames(c *cli.Context) (map[string]string, error) {
	names := map[string]string{}
	for _, pair := range slices.Concat(listsOf(c, "columns")...) {
		column, name, _ := strings.Cut(pair, "=")
		column, name = strings.ToLower(strings.TrimSpace(column)), strings.TrimSpace(name)
		if name == "" {
			return nil, misuse(c, "--columns needs pairs of our name and the file's, joined by =, not %q", pair)
		} else if names[column] != "" {
			return nil, misuse(c, "--columns names %s twice", column)
		}
		names[column] = name
	}
	return names, nil
}

// lists is a flag that keeps each of its uses as a list of its own.
type lists [][]string

func listsOf(c *cli.Context, flag string) lists { return *c.Generic(flag).(*lists) }

func (l *lists) String() string { return strings.Join(slices.Concat(*l...), ",") }

func (l *lists) Set(value string) error {
	names := strings.Split(value, ",")
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	if slices.Contains(names, "") {
		return errors.New("a name is empty")
	}
	*l = append(*l, names)
	return nil
}
