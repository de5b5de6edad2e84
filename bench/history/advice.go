package history

import (
	"regexp"
	"slices"
	"strings"
)

// What files usually call a column.
var (
	dateHeading   = heading(`(.+ |utc)?(date(time)?|timestamp)( .+)?|(played|created|started|ended) at|start time`)
	winnerHeading = heading(`winner( name)?|winning (team|player)|w ?team( ?id)?|winner id`)
	loserHeading  = heading(`loser( name)?|losing (team|player)|l ?team( ?id)?|loser id`)
	firstHeading  = heading(`(white|home|red|(player|team|p) ?[1a])( ?(team|player|name|id))?`)
	secondHeading = heading(`(black|away|visitor|blue|(player|team|p) ?[2b])( ?(team|player|name|id))?`)
	scoreHeading  = heading(`.*(score|goals|points|pts).*`)
	resultHeading = heading(`(.+ )?(result|outcome)|winner|ftr`)
	gameHeading   = heading(`(game|match|race|round|event|lobby)( ?(id|number|no))?`)
	playerHeading = heading(`(player|driver|user|account|athlete|rider|member)( ?(id|name))?|name|id|nick(name)?`)
	rankHeading   = heading(`rank|place(ment)?|position|pos|finish|order`)
	ratingHeading = heading(`(.+ )?(mmr|elo|rating|skill)`)
	gamesHeading  = heading(`(games|matches)( played)?|played|gp`)
	doubtHeading  = heading(`uncertainty|sigma|rd|deviation`)
	headingSpaces = strings.NewReplacer("_", " ", "-", " ", ".", " ")
	plainForShell = regexp.MustCompile(`^[\w=,.-]+$`)
)

func heading(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)^(` + pattern + `)$`) }

func matches(names []string, pattern *regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !pattern.MatchString(headingSpaces.Replace(name))
	})
}

// firstMatch is empty if there is none. Of winner_id and winner_name it takes the second, which a person can read.
func firstMatch(names []string, pattern *regexp.Regexp) string {
	found := append(matches(names, pattern), "")
	named := slices.IndexFunc(found, func(name string) bool { return strings.HasSuffix(strings.ToLower(name), "name") })
	return found[max(named, 0)]
}

func forShell(text string) string {
	if plainForShell.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// A guess is the file's likely name for one of our columns, or empty.
type guess struct{ column, name string }

// columnsFlag writes the guesses that found something as a flag, with a space before it.
func columnsFlag(guesses ...guess) string {
	var pairs []string
	for _, g := range guesses {
		if g.name != "" {
			pairs = append(pairs, g.column+"="+g.name)
		}
	}
	if pairs == nil {
		return ""
	}
	return " --columns " + forShell(strings.Join(pairs, ","))
}

// historyAdvice suggests the flags that would read a history with these columns.
func historyAdvice(names []string) string {
	find := func(pattern *regexp.Regexp) string { return firstMatch(names, pattern) }
	at := guess{"at", find(dateHeading)}
	first, second := find(firstHeading), find(secondHeading)
	scores := matches(names, scoreHeading)
	teams := " --team " + forShell(first) + " --team " + forShell(second)
	winner, loser := guess{"winner", find(winnerHeading)}, guess{"loser", find(loserHeading)}
	game, player := guess{"game", find(gameHeading)}, guess{"player", find(playerHeading)}
	rank := guess{"rank", find(rankHeading)}
	switch {
	case winner.name != "" && loser.name != "":
		return "try" + columnsFlag(winner, loser, at)
	case first != "" && second != "" && len(scores) == 2:
		return "try" + teams + " --score " + forShell(strings.Join(scores, ",")) + columnsFlag(at)
	case first != "" && second != "" && find(resultHeading) != "":
		return "try" + teams + " --result " + forShell(find(resultHeading)) + columnsFlag(at)
	case game.name != "" && player.name != "" && rank.name != "":
		return "try" + columnsFlag(game, player, rank, at)
	}
	return "name them for a row a player as in --columns game=race,player=driver,rank=place, " +
		"for a row a duel as in --columns winner=A,loser=B, " +
		"or for a row a game as in --team a1,a2 --team b1,b2 with --score sa,sb or --result R"
}

// ratingsAdvice suggests the flag that would read a table of ratings with these columns.
func ratingsAdvice(names []string) string {
	id, mmr := guess{"id", firstMatch(names, playerHeading)}, guess{"mmr", firstMatch(names, ratingHeading)}
	if id.name == "" || mmr.name == "" {
		return "a file of ratings has id and mmr, and perhaps games and uncertainty; " +
			"give its own names for them as in --columns id=Player,mmr=Elo,games=Played"
	}
	games := guess{"games", firstMatch(names, gamesHeading)}
	uncertainty := guess{"uncertainty", firstMatch(names, doubtHeading)}
	return "try" + columnsFlag(id, mmr, games, uncertainty)
}
