package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/muster/muster/bench/internal/ladder"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
	"gonum.org/v1/gonum/stat"
)

const (
	ladderPlayers = 400
	ladderGames   = 140
	ladderSmurfs  = 10
	// settledAfter is the games a player after which the true gap is measured, and the smurfs join.
	settledAfter = 40
	// foundAbovePct is how many of the players a smurf must outrank. By skill they outrank 98%.
	foundAbovePct = 90
	// curveStep is how many games make a point in the plot of the gap.
	curveStep = 5
	// smurfGamesPlotted is about as many as every smurf gets to play, since those at the top wait longer.
	smurfGamesPlotted = 59
)

// A ladderGame is a kind of game that every model rates.
type ladderGame struct {
	name, file string
	rules      string
	// allInputs adds a run in which results have scores and performances, which only the adaptive model reads.
	allInputs bool
}

var ladderKinds = []ladderGame{
	{name: "duels", file: "duels", rules: "team_size: 1"},
	{name: "5v5 with parties", file: "5v5", rules: "team_size: 5, max_party: 3", allInputs: true},
	{name: "squads", file: "squads", rules: "teams: 6, team_size: 3, max_party: 3"},
}

// A ladderSetting is one game under one model.
type ladderSetting struct {
	game  ladderGame
	model string
	setup ladder.Setup
}

func (g ladderGame) under(model domain.RatingModel) (ladderSetting, error) {
	rules, err := domain.ParseRules(fmt.Appendf(nil, "queues: {ladder: {%s, rating: %s}}", g.rules, model))
	return ladderSetting{game: g, model: string(model), setup: ladder.Setup{
		Queue: rules.Queues["ladder"], Players: ladderPlayers, Games: ladderGames,
		Smurfs: ladderSmurfs, SmurfsAfter: settledAfter,
	}}, err
}

// ladderSettings has Elo first for each game, since the others are set against it.
func ladderSettings() (settings []ladderSetting, err error) {
	for _, game := range ladderKinds {
		models := []domain.RatingModel{domain.RatingElo, domain.RatingOpenSkill, domain.RatingAdaptive}
		for _, model := range models {
			s, err := game.under(model)
			if err != nil {
				return nil, err
			}
			settings = append(settings, s)
		}
		if game.allInputs {
			s := settings[len(settings)-1]
			s.model += ", all inputs"
			s.setup.AllInputs = true
			settings = append(settings, s)
		}
	}
	return settings, nil
}

func playLadders(ctx context.Context, p Plan, settings []ladderSetting) ([][]ladder.Record, error) {
	play := func(ctx context.Context, s ladderSetting, seed uint64) (ladder.Record, error) {
		return ladder.Play(ctx, s.setup, seed)
	}
	return trial.Grid(ctx, "ratings", p.Progress, settings, p.Seed, p.Seeds, play)
}

func trueGap(r ladder.Record) float64 { return stat.Mean(r.Gaps[settledAfter:], nil) }

// gamesToFind has each smurf's count of games until they were found, in order. It is infinite if they never were.
func gamesToFind(r ladder.Record) (games []float64) {
	for _, standings := range r.Smurfs {
		i := slices.IndexFunc(standings, func(pct float64) bool { return pct >= foundAbovePct })
		if i < 0 {
			games = append(games, math.Inf(1))
		} else {
			games = append(games, float64(i+1))
		}
	}
	slices.Sort(games)
	return games
}

func medianGamesToFind(r ladder.Record) float64 { return report.Quantile(0.5, gamesToFind(r)) }

func foundPct(r ladder.Record) float64 {
	found := slices.DeleteFunc(gamesToFind(r), func(games float64) bool { return math.IsInf(games, 1) })
	return 100 * float64(len(found)) / float64(len(r.Smurfs))
}

// smurfStanding is the smurfs' mean after so many games, or NaN unless they all played that many.
func smurfStanding(r ladder.Record, games int) (mean float64) {
	for _, standings := range r.Smurfs {
		if len(standings) < games {
			return math.NaN()
		}
		mean += standings[games-1] / float64(len(r.Smurfs))
	}
	return mean
}

const ratingsMethod = `%d players of hidden skill %d ± %d start unrated, and play %d games each through the engine. ` +
	`The true gap is between two teams' hidden strengths, in the matches after the first %d games a player ` +
	`that have no smurf. Then %d smurfs of skill %d join. One is found once rated above %d%% of the others, ` +
	`and the count of games is the median smurf's. A dash means that in some run most were never found. ` +
	`All inputs are scores and a performance figure.`

func ratings(ctx context.Context, p Plan) (report.Section, error) {
	settings, err := ladderSettings()
	if err != nil {
		return report.Section{}, err
	}
	results, err := playLadders(ctx, p, settings)
	if err != nil {
		return report.Section{}, err
	}
	gaps, smurfs := ladderCurves(settings, results)
	section := report.Section{
		Heading: "Ratings",
		Tables:  []*report.Table{ladderTable(settings, results)},
		Data:    []*report.Table{gaps, smurfs},
		Notes: []string{fmt.Sprintf(ratingsMethod,
			ladderPlayers, ladder.MeanSkill, ladder.SkillDeviation, ladderGames, settledAfter,
			ladderSmurfs, ladder.SmurfSkill, foundAbovePct)},
	}
	for _, game := range ladderKinds {
		section.Figures = append(section.Figures, report.Chart{
			Name: "ratings_gap_" + game.file, Title: "The true gap between teams in " + game.name,
			X: "games a player", Y: "true gap (MMR)",
			Series: gaps.Where("game", game.name).SeriesBy("model", "games", "true_gap"),
		}, report.Chart{
			Name: "ratings_smurf_" + game.file, Title: "Finding a smurf in " + game.name,
			X: "the smurf's games", Y: "players rated lower (%)",
			Series: smurfs.Where("game", game.name).SeriesBy("model", "games", "outranks_pct"),
		})
	}
	return section, nil
}

func ladderTable(settings []ladderSetting, results [][]ladder.Record) *report.Table {
	table := report.NewTable("ratings", "How level teams truly are, and how soon a smurf is found",
		"game model true_gap of_elos_pct games_to_find_smurf smurfs_found_pct")
	var elo report.Cell
	for i, s := range settings {
		gap := report.MeanOf(results[i], 1, trueGap)
		if s.setup.Queue.Rating == domain.RatingElo {
			elo = gap
		}
		toFind := report.MeanOf(results[i], 0, medianGamesToFind)
		if math.IsInf(toFind.Value, 1) {
			toFind = report.Missing()
		}
		table.Add(report.Label(s.game.name), report.Label(s.model), gap, report.Number(100*gap.Value/elo.Value, 0),
			toFind, report.MeanOf(results[i], 0, foundPct))
	}
	return table
}

func ladderCurves(settings []ladderSetting, results [][]ladder.Record) (gaps, smurfs *report.Table) {
	gaps = report.NewTable("ratings_gap", "the true gap, by games a player", "game model games true_gap")
	smurfs = report.NewTable("ratings_smurf", "how many players a smurf outranks, by their games",
		"game model games outranks_pct")
	for i, s := range settings {
		add := func(table *report.Table, games int, measure func(ladder.Record) float64) {
			mean := report.MeanOf(results[i], 1, measure)
			table.Add(report.Label(s.game.name), report.Label(s.model), report.Count(games), mean)
		}
		for games := curveStep; games <= ladderGames; games += curveStep {
			add(gaps, games, func(r ladder.Record) float64 { return stat.Mean(r.Gaps[games-curveStep:games], nil) })
		}
		for games := 1; games <= smurfGamesPlotted; games += 2 {
			add(smurfs, games, func(r ladder.Record) float64 { return smurfStanding(r, games) })
		}
	}
	return gaps, smurfs
}
