package history

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/muster/muster/bench/internal/report"
)

// WriteText prints the scores, what the model has learned, and the top of the leaderboard.
func (r Result) WriteText(w io.Writer, top int) error {
	text := fmt.Appendf(nil, "%d games, %d players: %s\n%s\nrank\tplayer\tgames\tmmr\n",
		r.Games, len(r.Players), r.scores(), r.lessons())
	rank := 1
	for i, p := range r.Players[:min(top, len(r.Players))] {
		if p.MMR < r.Players[rank-1].MMR {
			rank = i + 1
		}
		text = fmt.Appendf(text, "%d\t%s\t%d\t%.0f", rank, p.ID, p.Games, p.MMR)
		if p.Uncertainty > 0 {
			text = fmt.Appendf(text, " ± %.0f", p.Uncertainty)
		}
		text = append(text, '\n')
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	_, err := table.Write(text)
	return cmp.Or(err, table.Flush())
}

func (r Result) scores() string {
	switch {
	case r.score.played == 0:
		return "nothing to score, since no game was played out"
	case r.score.decided == 0:
		return fmt.Sprintf("no accuracy to score, since no game was won or lost; log loss %.4f (a coin has 0.6931)",
			r.LogLoss)
	}
	return fmt.Sprintf("accuracy %.1f%%, log loss %.4f (a coin has 50%% and 0.6931), calibration error %.3f",
		100*r.Accuracy, r.LogLoss, r.CalibrationError)
}

// mostSidesShown keeps the line of what was learned readable.
const mostSidesShown = 8

// lessons is a line on the constants that the history had any bearing on, if the model learns any.
func (r Result) lessons() string {
	c := r.Constants
	if c == nil || r.score.played == 0 {
		return ""
	}
	lessons := []string{fmt.Sprintf("newcomers start at %.0f", c.NewcomerMMR)}
	bonus := func(of string, mmr float64) {
		if math.Round(mmr) != 0 {
			lessons = append(lessons, fmt.Sprintf("%s %+.0f", of, mmr))
		}
	}
	sides := slices.Sorted(maps.Keys(c.SideBonus))
	for _, side := range sides[:min(len(sides), mostSidesShown)] {
		bonus("side "+side, c.SideBonus[side])
	}
	bonus("parties", c.PartyBonus)
	bonus("twice the players", c.SizeBonus)
	bonus("co-op", c.CoopBonus)
	if r.Learned.Margin.Mean > 0 {
		lessons = append(lessons, fmt.Sprintf("margins count %.2f", c.MarginWeight))
	}
	if r.Learned.Spread.Mean > 0 {
		lessons = append(lessons, fmt.Sprintf("performance counts %.2f", c.PerformanceWeight))
	}
	return "learned: " + strings.Join(lessons, ", ") + "\n"
}

// A Comparison is the results of one history under one model or more.
type Comparison []Result

// WriteText prints each model's scores.
func (c Comparison) WriteText(w io.Writer) error {
	table := c.scores()
	_, err := fmt.Fprintf(w, "%s\n%s", table.Caption, table.Text())
	return err
}

func (c Comparison) scores() *report.Table {
	caption := fmt.Sprintf("%d games, %d players (a coin has an accuracy of 50%% and a log loss of 0.6931)",
		c[0].Games, len(c[0].Players))
	table := report.NewTable("models", caption, "model accuracy_pct log_loss calibration_error")
	for _, r := range c {
		accuracy := report.Number(100*r.score.right/r.score.decided, 1) // which is missing with nothing to score
		logLoss := report.Number(r.score.loss/r.score.played, 4)
		table.Add(report.Text(string(r.Model)), accuracy, logLoss, report.Number(r.CalibrationError, 3))
	}
	return table
}

// fewestPlotted leaves out of the plot those bins whose share of wins is mostly luck.
const fewestPlotted = 10

// WriteReport fills a directory with index.html, a plot of the models' calibration, and the figures as CSV.
func (c Comparison) WriteReport(dir string) error {
	bins := report.NewTable("calibration", "Favourites' chances, and how often they won",
		"model pairs chance_pct won_pct")
	var series []report.Series
	for _, r := range c {
		line := report.Series{Label: string(r.Model)}
		for _, bin := range r.Calibration {
			chance, won := report.Number(100*bin.Chance, 1), report.Number(100*bin.Won, 1)
			bins.Add(report.Text(line.Label), report.Count(bin.Pairs), chance, won)
			if bin.Pairs >= fewestPlotted {
				line.X, line.Y = append(line.X, chance), append(line.Y, won)
			}
		}
		series = append(series, line)
	}
	diagonal := []report.Cell{report.Count(50), report.Count(100)}
	series = append(series, report.Series{Label: "as foreseen", X: diagonal, Y: diagonal, Dashed: true})
	return report.Page{Title: "muster rate", Sections: []report.Section{{
		Heading: "Calibration",
		Tables:  []*report.Table{c.scores(), bins},
		Figures: []report.Figure{report.Chart{
			Name: "calibration", Title: "Do favourites win as often as foreseen?",
			X: "the favourite's chance (%)", Y: "games that the favourite won (%)", Series: series,
		}},
		Notes: []string{fmt.Sprintf("Each game was predicted before it was learned from. A model below the dashed line "+
			"is too sure of its favourites, and one above it too timid. The plot leaves out bins of under %d pairs of teams.",
			fewestPlotted)},
	}}}.WriteDir(dir)
}
