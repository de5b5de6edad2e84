package history

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// columns reads pairs as the command line does.
func columns(pairs string) map[string]string {
	names := map[string]string{}
	for pair := range strings.SplitSeq(pairs, ",") {
		column, name, _ := strings.Cut(pair, "=")
		names[column] = name
	}
	return names
}

var whiteAndBlack = [][]string{{"white"}, {"black"}}

// A spelling is a history, and the way to read it.
type spelling struct {
	text   string
	format Format
}

func allRateLike(t *testing.T, lines string, spellings ...spelling) {
	t.Helper()
	q := ratedBy(domain.RatingAdaptive)
	want := mustRate(t, Format{}, q, lines)
	for _, s := range spellings {
		if got := mustRate(t, s.format, q, s.text); !sameRatings(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", s.text, got.Players, want.Players)
		}
	}
}

func TestGamesAreTakenOldestFirstAndEqualsInTheFilesOrder(t *testing.T) {
	duels := Format{Columns: columns("winner=w,loser=l,at=date")}
	monthFirst := duels
	monthFirst.Dates = "mdy"
	allRateLike(t, `{"teams":[["a"],["b"]],"winner":0} {"teams":[["b"],["c"]],"winner":0} {"teams":[["c"],["a"]],"winner":0}`,
		spelling{"w,l,date\nb,c,2025-02-01\nc,a,2025-02-01\na,b,1899-12-31", duels},
		spelling{"W;L;Date\nc;a;13/01/25\nb;c;02/01/25\na;b;01/12/24", duels},
		spelling{"w,l,date\nb,c,20250201\nc,a,\na,b,20250131", duels},
		spelling{"w,l,date\nc,a,3/1/2025\nb,c,2/2/2025\na,b,1/3/2025", monthFirst},
		spelling{"game,player,rank,at\n3,c,1,9 Jan 2025\n3,a,2,\n2,b,1,8 Jan 2025\n2,c,2,\n1,a,1,\n1,b,2,7 Jan 2025", Format{}},
		spelling{`{"teams":[["c"],["a"]],"winner":0,"at":1742515200} {"teams":[["b"],["c"]],"winner":0,"at":"March 1, 2025"}
			{"teams":[["a"],["b"]],"winner":0,"at":"1872-11-30T00:00:00Z"}`, Format{}},
	)
}

func TestAColumnOfResultsIsReadInEverySpelling(t *testing.T) {
	var spellings []spelling
	for _, results := range []string{
		"1 0.5 0", "1,0 0,5 0,0", "1-0 ½-½ 0-1", "1–0 1/2-1/2 0:1", "W D L", "w T l", "win draw loss", "White draw black", "a = a",
	} {
		r := strings.Fields(results)
		text := fmt.Sprintf("White;Black;Result\na;b;%s\nb;c;%s\nc;a;%s\n", r[0], r[1], r[2])
		spellings = append(spellings, spelling{text, Format{Teams: whiteAndBlack, Result: "result"}})
	}
	allRateLike(t, `{"teams":[["a"],["b"]],"winner":0} {"teams":[["b"],["c"]],"winner":null} {"teams":[["c"],["a"]],"winner":1}`,
		spellings...)
}

func TestAColumnOfWinnersMayNameAPlayerCalledOne(t *testing.T) {
	allRateLike(t, `{"teams":[["2"],["1"]],"winner":1} {"teams":[["1"],["2"]],"winner":1}`,
		spelling{"white,black,winner\n2,1,1\n1,2,2", Format{Teams: whiteAndBlack, Result: "winner"}})
}

func TestScoresSidesAndWeightsAreReadFromARowAGame(t *testing.T) {
	teams, sides := [][]string{{"h"}, {"a"}}, []string{"Home", "Away"}
	named := columns("neutral=n,weight=w")
	allRateLike(t, `{"teams":[["x"],["y"]],"scores":[1,0],"sides":["home","away"]} {"teams":[["y"],["z"]],"scores":[1,5],"weight":0.5}
		{"teams":[["z"],["x"]],"scores":[3,0],"sides":["home","away"]}`,
		spelling{"h,a,hs,as,n,w\nx,y,1,0,FALSE,\ny,z,1,5,TRUE,0.5\nz,x,3,0,0,1",
			Format{Teams: teams, Scores: []string{"hs", "as"}, Sides: sides, Columns: named}},
		spelling{"h,a,r,n,w\nx,y,1-0,,\ny,z,1 : 5,1,0.5\nz,x,3–0,,", Format{Teams: teams, Result: "r", Sides: sides, Columns: named}},
	)
}

func TestAllInputsAreReadFromARowAPlayerAndFromOurOwnMatches(t *testing.T) {
	lines, rows, matches := "", "Match,Name,Colour,Won,Goals,Group,Kills\n", ""
	for game := range 6 {
		result := fmt.Sprintf(`"winner":0,"scores":[%d,1],"performance":{"a":%[1]d,"b":1,"c":2.5}`, 2+game)
		lines += `{"teams":[["a","b"],["c","d"]],"sides":["red","blue"],"parties":[["a","b"]],` + result + "}\n"
		rows += fmt.Sprintf("%d,a,Red,yes,%d,1,%[2]d\n%[1]d,b,red,yes,%[2]d,1,1\n%[1]d,c,blue,no,1,1,2.5\n%[1]d,d,blue,no,1,,\n", game, 2+game)
		matches += `{"teams":[{"name":"red","players":[{"id":"a","ticket":"t"},{"id":"b","ticket":"t"}]},` +
			`{"name":"blue","players":[{"id":"c","ticket":"u"},{"id":"d","ticket":"v"}]}],"result":{` + result + "}}\n"
	}
	named := columns("game=match,player=name,team=colour,side=colour,won=won,score=goals,party=group,performance=kills")
	allRateLike(t, lines, spelling{rows, Format{Columns: named}}, spelling{matches, Format{}})
	if c := mustRate(t, Format{}, ratedBy(domain.RatingAdaptive), lines).Constants; c.PartyBonus <= 0 || c.SideBonus["red"] <= 0 {
		t.Errorf("a red party won every game, and the pool learned %+v", c)
	}
}

func TestWhatCannotBeReadIsNamedWithItsRemedy(t *testing.T) {
	chess := Format{Teams: whiteAndBlack, Result: "r"}
	for want, s := range map[string]spelling{
		`line 2: "3/4/2025" may have its day first or its month first`: {"white,black,r,at\na,b,1,3/4/2025\na,b,1,4/3/2025", chess},
		`line 2: at: "soon" is not a date`:                             {"white,black,r,at\na,b,1,soon", chess},
		`line 2: r: "*" is not the first team's result`:                {"white,black,r\na,b,*", chess},
		`line 1: parties[0]: "a" and "b" are in different teams`:       {text: `{"teams":[["a"],["b"]],"winner":0,"parties":[["a","b"]]}`},
		`line 1: sides: give one side for each of the game's 2 teams`:  {text: `{"teams":[["a"],["b"]],"winner":0,"sides":["home"]}`},
		`line 2: black: is blank, and needs a player`:                  {"white,black,r\na,,1", chess},
		`--team needs --score`:                                         {"white,black\na,b", Format{Teams: whiteAndBlack}},
		`--columns: "rank" is not one of winner, loser`:                {"w,l\na,b", Format{Columns: columns("winner=w,loser=l,rank=w")}},
		`has no column when`:                                           {"w,l\na,b", Format{Columns: columns("winner=w,loser=l,at=when")}},
		`try --team White --team Black --result Result`:                {text: "White,Black,Result\na,b,1"},
		`try --team 'Home Team' --team Away --score home_goals,away_goals --columns at=Date`: {
			text: "Date;Home Team;Away;home_goals;away_goals\n2025-01-01;a;b;1;0"},
		`the header "x,y" has no column game, and no player, and no rank or score or won; name them`: {text: "x,y\n1,2"},
	} {
		_, _, err := s.format.Read(strings.NewReader(s.text))
		if !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestIDsThatLookAlikeStayApartWithAWarning(t *testing.T) {
	text := "w,l\nAnn Lee,O'Neil\nann\u00a0lee,O’Neil\nAnn Lee,Bo"
	got, warnings, err := rate(Format{Columns: columns("winner=w,loser=l")}, domain.DefaultQueue(), text)
	if err != nil || len(got.Players) != 5 || len(warnings) != 2 || !strings.HasPrefix(warnings[0], `line 3: "ann\u00a0lee" and "Ann Lee"`) {
		t.Errorf("got %d players, %q, %v", len(got.Players), warnings, err)
	}
}

func TestRatingsAreReadUnderTheirOwnHeadings(t *testing.T) {
	text := "Club ladder\nPlayer;Elo;Played\nAnn;1612,5;40\n"
	got, _, err := ReadRatings(strings.NewReader(text), columns("id=player,mmr=elo,games=played"))
	if err != nil || len(got) != 1 || got[0].ID != "Ann" || got[0].MMR != 1612.5 || got[0].Games != 40 {
		t.Errorf("got %v, %v", got, err)
	}
	_, _, err = ReadRatings(strings.NewReader(text), columns("id=player,mmr=elo,games=plaid"))
	if err == nil || !strings.Contains(err.Error(), "has no column plaid") {
		t.Errorf("a misspelled column: got %v", err)
	}
}

// madeUp writes games among a thousand players, with every input or with only their scores.
func madeUp(games, teams, size int, allInputs bool) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for game := range games {
		var seats, figures []string
		for _, id := range random.Perm(1000)[:teams*size] {
			seats = append(seats, fmt.Sprintf(`"p%d"`, id))
			figures = append(figures, fmt.Sprintf(`"p%d":%d`, id, random.IntN(30)))
		}
		var lists, scores, sides []string
		for team := range slices.Chunk(seats, size) {
			lists = append(lists, "["+strings.Join(team, ",")+"]")
			scores = append(scores, fmt.Sprint(random.IntN(100)))
			sides = append(sides, fmt.Sprintf(`"s%d"`, len(sides)%2))
		}
		fmt.Fprintf(&text, `{"teams":[%s],"scores":[%s]`, strings.Join(lists, ","), strings.Join(scores, ","))
		if allInputs {
			fmt.Fprintf(&text, `,"at":%q,"sides":[%s],"performance":{%s}`,
				time.Unix(int64(game), 0).UTC().Format(time.RFC3339), strings.Join(sides, ","), strings.Join(figures, ","))
		}
		text.WriteString("}\n")
	}
	return text.String()
}

// BenchmarkRate reads and rates a history under Elo and under the adaptive model by turns, and reports their ratio.
func BenchmarkRate(b *testing.B) {
	for name, text := range map[string]string{
		"duels": madeUp(10_000, 2, 1, false), "duels with all inputs": madeUp(10_000, 2, 1, true),
		"5v5": madeUp(4000, 2, 5, false), "5v5 with all inputs": madeUp(4000, 2, 5, true),
		"squads with all inputs": madeUp(500, 20, 3, true), "race": madeUp(1000, 24, 1, false),
	} {
		b.Run(name, func(b *testing.B) {
			spent := map[domain.RatingModel]time.Duration{}
			for b.Loop() {
				for _, model := range []domain.RatingModel{domain.RatingElo, domain.RatingAdaptive} {
					start := time.Now()
					if _, _, err := rate(Format{}, ratedBy(model), text); err != nil {
						b.Fatal(err)
					}
					spent[model] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[domain.RatingAdaptive])/float64(spent[domain.RatingElo]), "adaptive/elo")
		})
	}
}

func TestAMistypedSideIsPointedOut(t *testing.T) {
	const game = `{"teams":[["a"],["b"]],"winner":0,"sides":[%q,%q]}` + "\n"
	for _, c := range []struct{ first, second, odd, want string }{
		{"home", "away", "hmoe", `line 5: "hmoe" and "home" are learned as two sides`},
		{"White", "Black", "Whte", `line 5: "Whte" and "white" are learned as two sides`},
		{"home", "away", " HOME", ""},
		{"home", "away", "", ""},
		{"red", "blue", "green", ""},
		{"a", "b", "c", ""},
		{"north", "team1", "team2", ""}, // they meet, so they are two
	} {
		text := strings.Repeat(fmt.Sprintf(game, c.first, c.second), 4) + fmt.Sprintf(game, c.odd, c.second)
		_, warnings, err := Format{}.Read(strings.NewReader(text))
		if got := strings.Join(warnings, "\n"); err != nil || got != c.want {
			t.Errorf("%q among %s and %s: got %q and %v, want %q", c.odd, c.first, c.second, got, err, c.want)
		}
	}
}
