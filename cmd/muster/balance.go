package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/history"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func balanceCommand() *cli.Command {
	return &cli.Command{
		Name:      "balance",
		Usage:     "split a roster into fair teams",
		ArgsUsage: "ROSTER",
		Description: "ROSTER is CSV with the column id, and perhaps mmr, roles and party. - is standard input.\n\n" +
			"Examples:\n   muster balance docs/sample/roster.csv --alternatives 3\n" +
			"   muster balance docs/sample/roster.csv --rules docs/sample/moba.yaml",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "rules", Usage: "make the teams of a queue in `FILE`", DefaultText: "none", TakesFile: true},
			&cli.StringFlag{Name: "queue", Usage: "use the queue `NAME` of the rules", DefaultText: "the only one"},
			&cli.IntFlag{Name: "teams", Usage: "with no rules, make `N` teams", Value: 2},
			&cli.IntFlag{Name: "alternatives", Usage: "print the best `N` splits", Value: 1},
			columnsFlag("id, mmr, roles or party", "id=Player"), jsonFlag(),
		},
		Action: balance,
	}
}

func balance(c *cli.Context) error {
	if n := c.Int("alternatives"); n < 1 || n > domain.MaxAlternatives {
		return misuse(c, "--alternatives must be from 1 to %d", domain.MaxAlternatives)
	}
	roster, err := readRoster(c)
	if err != nil {
		return err
	}
	hasRules := c.IsSet("rules") || c.IsSet("queue")
	choose := rulesOfEvenTeams
	if hasRules {
		choose = rulesOfQueue
	}
	rules, err := choose(c, roster)
	if err != nil {
		return err
	}
	queue, q, err := rules.Queue(c.String("queue"))
	if err != nil {
		return err
	}
	fitRoster(roster, q)
	engine, err := actors.Start(c.Context, actors.Options{Rules: rules})
	if err != nil {
		return err
	}
	lobby := domain.Lobby{Parties: roster.Parties, Alternatives: c.Int("alternatives")}
	splits, err := engine.Balance(c.Context, queue, lobby)
	if err := errors.Join(atLine(err, roster), engine.Close()); err != nil {
		return err
	}
	if !hasRules {
		dropTeamNames(splits)
	}
	if c.Bool("json") {
		return json.NewEncoder(os.Stdout).Encode(map[string][]domain.Split{"splits": splits})
	}
	return printSplits(os.Stdout, splits)
}

func readRoster(c *cli.Context) (history.Roster, error) {
	args, err := arguments(c, 1, 1)
	if err != nil {
		return history.Roster{}, err
	}
	columns, err := columnNames(c)
	if err != nil {
		return history.Roster{}, err
	}
	if args[0] == "-" && c.String("rules") == "-" {
		return history.Roster{}, misuse(c, "only one file can be standard input")
	}
	return interruptibly(func() (history.Roster, error) {
		return readFile(args[0], func(r io.Reader) (history.Roster, error) { return history.ReadRoster(r, columns) })
	})
}

func rulesOfQueue(c *cli.Context, _ history.Roster) (domain.Rules, error) {
	if c.IsSet("teams") {
		return domain.Rules{}, misuse(c, "the rules say how many teams there are; leave out --teams")
	}
	return readRules(c.String("rules"))
}

// rulesOfEvenTeams has one queue, whose teams are as equal in size as may be, and whose only price is their gap.
func rulesOfEvenTeams(c *cli.Context, roster history.Roster) (domain.Rules, error) {
	teams, players := c.Int("teams"), len(slices.Concat(roster.Lines...))
	switch {
	case teams < 2:
		return domain.Rules{}, misuse(c, "--teams must be 2 or more")
	case players < teams:
		return domain.Rules{}, domain.ErrInvalid.Errorf("the roster has %d players, too few for %d teams", players, teams)
	}
	q := domain.DefaultQueue()
	q.Teams, q.Roles = teams, nil
	size, larger := players/teams, players%teams
	if larger > 0 {
		q.Sides = append(q.Sides, domain.Side{Name: "larger", TeamSize: size + 1, Count: larger})
	}
	q.Sides = append(q.Sides, domain.Side{Name: "smaller", TeamSize: size, Count: teams - larger})
	q.MaxParty = min(q.Seats(), domain.MaxPartySize)
	q.Credit.Lanes = 0
	q.Credit.UnevenParties = 0
	q.Credit.PartySpread = 0
	q.Credit.Newcomers = 0
	for i, party := range roster.Parties {
		if len(party.Players) > q.MaxParty {
			return domain.Rules{}, domain.ErrInvalid.Errorf("line %d: the party %q has %d players, and a team takes at most %d",
				roster.Lines[i][0], party.ID, len(party.Players), q.MaxParty)
		}
	}
	return domain.Rules{Queues: map[string]*domain.Queue{"lobby": q}}, nil
}

// fitRoster lets spaces separate roles where no role has one in its name, and warns of what the split cannot weigh.
func fitRoster(roster history.Roster, q *domain.Queue) {
	spaced := slices.ContainsFunc(q.RoleNames(), func(role string) bool { return strings.Contains(role, " ") })
	var unrated []string
	picked := false
	for _, party := range roster.Parties {
		for i := range party.Players {
			p := &party.Players[i]
			if !spaced {
				p.Roles = strings.Fields(strings.Join(p.Roles, " "))
			}
			picked = picked || len(p.Roles) > 0
			if p.MMR == nil {
				unrated = append(unrated, p.ID)
			}
		}
	}
	if len(unrated) > 0 {
		warn(fmt.Sprintf("these have no mmr, and count as %v: %s", q.StartMMR, strings.Join(unrated, ", ")))
	}
	if picked && len(q.RoleNames()) == 0 {
		warn("the roles are not used; they need --rules with a queue that has roles")
	}
}

// atLine names the roster's line in place of a request's field.
func atLine(err error, roster history.Roster) error {
	refusal, ok := errors.AsType[*domain.Error](err)
	if !ok || !strings.HasPrefix(refusal.Field, "parties") {
		return err
	}
	var party, player int
	found, _ := fmt.Sscanf(refusal.Field, "parties[%d].players[%d]", &party, &player) // as far as the field goes
	if found == 0 {
		return domain.ErrInvalid.Errorf("%s", refusal.Message)
	}
	column := "party"
	if found == 2 {
		column = refusal.Field[strings.LastIndex(refusal.Field, "].")+len("]."):]
	}
	return domain.ErrInvalid.Errorf("line %d: %s: %s", roster.Lines[party][player], column, refusal.Message)
}

func dropTeamNames(splits []domain.Split) {
	for _, split := range splits {
		for i := range split.Teams {
			split.Teams[i].Name = ""
		}
	}
}

func printSplits(w io.Writer, splits []domain.Split) error {
	var text strings.Builder
	for n, split := range splits {
		if n > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "Split %d: the teams are %.1f MMR apart\n", n+1, split.TeamGap)
		for i, team := range split.Teams {
			name := cmp.Or(team.Name, fmt.Sprint("Team ", i+1))
			fmt.Fprintf(&text, "\n%s: %.1f MMR, %.0f%% to win\n", name, team.MMR, 100*team.WinChance)
			for _, seat := range team.Players {
				fmt.Fprintf(&text, "  %s\n", strings.Join(cellsOf(seat), "\t"))
			}
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, text.String())
	return errors.Join(err, table.Flush())
}

func cellsOf(seat domain.Seat) (cells []string) {
	if seat.Role != "" {
		cells = append(cells, seat.Role)
	}
	cells = append(cells, seat.ID, fmt.Sprintf("%.0f", seat.MMR))
	if seat.Fit != domain.FitPrimary {
		cells = append(cells, string(seat.Fit))
	}
	if seat.Party != "" {
		cells = append(cells, "party "+seat.Party)
	}
	return cells
}
