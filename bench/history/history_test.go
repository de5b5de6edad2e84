package history

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
	"golang.org/x/text/encoding/unicode"
)

func ratedBy(model domain.RatingModel) *domain.Queue {
	q := domain.DefaultQueue()
	q.Rating = model
	return q
}

func underEachModel(t *testing.T, test func(*testing.T, *domain.Queue)) {
	for _, model := range []domain.RatingModel{domain.RatingAdaptive, domain.RatingElo, domain.RatingOpenSkill} {
		t.Run(string(model), func(t *testing.T) { test(t, ratedBy(model)) })
	}
}

func rate(f Format, q *domain.Queue, text string) (result Result, warnings []string, err error) {
	h, warnings, err := f.Read(strings.NewReader(text))
	if err != nil {
		return result, nil, err
	}
	return h.Rate(q), warnings, nil
}

func mustRate(t *testing.T, f Format, q *domain.Queue, text string) Result {
	t.Helper()
	result, _, err := rate(f, q, text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return result
}

func TestSevenAgainstSixIsACoinWhateverTheStart(t *testing.T) {
	text, random := "", rand.New(rand.NewPCG(1, 1))
	for game := range 60 {
		ids := random.Perm(13)
		text += strings.ReplaceAll(fmt.Sprintf(`{"teams":[%v,%v],"winner":%d}`, ids[:7], ids[7:], game%2), " ", ",")
	}
	underEachModel(t, func(t *testing.T, q *domain.Queue) {
		q.StartMMR = 1000
		low := mustRate(t, Format{}, q, text).LogLoss
		q.StartMMR = 4000
		if high := mustRate(t, Format{}, q, text).LogLoss; math.Abs(high-low) > 1e-9 || high > 0.75 {
			t.Errorf("log loss %v from 1000, and %v from 4000", low, high)
		}
	})
}

func TestTwoAgainstOneInflatesNobody(t *testing.T) {
	text := strings.Repeat(`{"teams":[["a","b"],["c"]],"winner":0} {"teams":[["b","c"],["a"]],"winner":0} {"teams":[["c","a"],["b"]],"winner":0}`, 30)
	underEachModel(t, func(t *testing.T, q *domain.Queue) {
		for _, p := range mustRate(t, Format{}, q, text).Players {
			if math.Abs(p.MMR-1500) > 50 {
				t.Errorf("%+v", p)
			}
		}
	})
}

func sameRatings(a, b Result) bool {
	return reflect.DeepEqual(a.Players, b.Players) && a.score == b.score
}

const twoGames = "game,player,team,rank\ng1,a,red,1\ng1,b,red,1\ng1,c,blue,2\ng2,a,x,2\ng2,c,y,1\ng2,b,z,2\n"

func TestEachPairOfTeamsIsScored(t *testing.T) {
	// The first game is a toss. In the second, c beats a and b against the odds, and those two tie.
	if got := mustRate(t, Format{}, ratedBy(domain.RatingElo), twoGames); got.Games != 2 || got.Accuracy != 0.5/3 || got.score.played != 4 {
		t.Errorf("%+v", got)
	}
}

func TestAWinnerAloneTellsNothingOfTheLosersOrder(t *testing.T) {
	for _, text := range []string{
		`{"teams":[["a"],["b"],["c"],["d"]],"winner":2}`, "game,player,won\ng,a,no\ng,b,0\ng,c,TRUE\ng,d,L",
	} {
		if got := mustRate(t, Format{}, domain.DefaultQueue(), text); got.score.played != 3 || got.Players[0].ID != "c" {
			t.Errorf("%s: %v pairs, and the best is %v", text, got.score.played, got.Players[0])
		}
	}
}

func TestCalibrationErrorIsOverTheFavouritesBins(t *testing.T) {
	// A level game adds nothing. Then two favourites at 54.6% win, and one loses.
	text := ""
	for i, winner := range []int{0, 0, 1} {
		text += fmt.Sprintf(`{"teams":[["a%d"],["b%[1]d"]],"winner":0} {"teams":[["a%[1]d"],["b%[1]d"]],"winner":%d}`, i, winner)
	}
	chance := 1 / (1 + math.Pow(10, -32.0/400))
	if got := mustRate(t, Format{}, ratedBy(domain.RatingElo), text).CalibrationError; math.Abs(got-(2-3*chance)/6) > 1e-9 {
		t.Errorf("got %v", got)
	}
}

func TestEveryFormOfAHistoryGivesTheSameRatings(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(twoGames) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with(",", "\t"))
	first := `{"id":"m1","ended_at":"2026-01-01T00:00:00Z","teams":[{"players":[{"id":"a"},{"id":"b"}]},{"players":[{"id":"c"}]}],"result":{"winner":0}}`
	second := `{"id":"m2","ended_at":"2026-01-02T00:00:00Z","teams":[{"players":[{"id":"a"}]},{"players":[{"id":"c"}]},{"players":[{"id":"b"}]}],"result":{"ranks":[2,1,2]}}`
	forms := map[string]Format{
		utf16: {}, with("\n", "\r"): {}, with(",", " , "): {}, with("game,player", `"GAME",Player `): {},
		"\ufeffSeason 3;;;\r\n\r\n" + with(",", ";", "\n", "\r\n;;;\r\n"):                   {},
		with("g1,b,red,1\n", "", "g2,b", "game,player,team,rank\ng1,b,Red,1.0\ng2,b"):       {},
		with("rank", "score", ",1\n", ";3,5\n", ",2\n", ";-1\n", ",", ";"):                  {},
		with(",x,", ",,", ",y,", ",,", ",z,", ",,"):                                         {},
		with("game", "Race", "rank", "place"):                                               {Columns: map[string]string{"game": "race", "rank": "place"}},
		second + "\n" + first + "\n" + `{"id":"m3","teams":[{"players":[{"id":"z"}]}]}`:     {},
		`{"matches":[` + second + `],"next":"x"}{"matches":[` + first + `]} {"matches":[]}`: {},
		"A1,A2,B,C,SA,SB,SC\na,b,c,,10,7,\na,,c,b,0,1,0\n":                                  {Teams: [][]string{{"a1", "a2"}, {"b"}, {"c"}}, Scores: []string{"sa", "sb", "sc"}},
	}
	underEachModel(t, func(t *testing.T, q *domain.Queue) {
		want := mustRate(t, Format{}, q, twoGames)
		for text, format := range forms {
			if got := mustRate(t, format, q, text); !sameRatings(got, want) {
				t.Errorf("%q:\n got %+v\nwant %+v", text, got.Players, want.Players)
			}
		}
	})
}

func TestABadGameIsNamedOrSkipped(t *testing.T) {
	for _, c := range [][3]string{
		{"g2,b", "g2,a", `line 7: player: "a" is in game "g2" twice, here and on line 5`},
		{"y,1", "y,DNF", `line 6: rank: "DNF" is not a number`},
		{"y,1", "y,0", `line 6: rank: 0 is not a rank`},
		{"y,1", ",1", `line 6: team: is blank`},
		{"b,red,1", "b,red,2", `line 3: rank: differs from that of "a", on line 2`},
		{"blue,2", "red,1", `line 2: game "g1" has one team`},
		{"g1,c", "g1,7.65612E+16", `line 4: player: 7.65612E+16 is an id that a spreadsheet has rounded`},
		{"g1,c", "g1,Jos\xe9", `line 4: player: "Jos\xe9" is not UTF-8`},
	} {
		text := strings.Replace(twoGames, c[0], c[1], 1)
		if _, _, err := rate(Format{}, domain.DefaultQueue(), text); !errors.Is(err, domain.ErrInvalid) || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
		if got := mustRate(t, Format{SkipBad: true}, domain.DefaultQueue(), text); got.Games != 1 || got.Skipped != 1 {
			t.Errorf("%s: %+v", c[2], got)
		}
	}
}

func TestRatingsComeBackAsTheyWent(t *testing.T) {
	var players []domain.PlayerRating
	for i, id := range []string{"=1+1", "'=1+1", "''@a", "'a", "-", " a ", "a", `b,";`, "id", "007", "1.5E+16", "é"} {
		players = append(players, domain.PlayerRating{ID: id, Rating: domain.Rating{MMR: 987.125, Games: i, Uncertainty: float64(i) / 8}})
	}
	players[0].Provisional = true
	players = append(players, domain.PlayerRating{ID: "set without games", Rating: domain.Rating{MMR: 1}})
	var text bytes.Buffer
	if err := WriteRatings(&text, players); err != nil || !strings.HasPrefix(text.String(), "id,mmr,games,uncertainty\n'=1+1,987.125,0,0\n") {
		t.Errorf("%v\n%s", err, &text)
	}
	if got, _, err := ReadRatings(&text, nil); err != nil || !slices.Equal(got, players) {
		t.Errorf("%v\n got %v\nwant %v", err, got, players)
	}
}

func TestNumbersAreReadOrRefusedNeverGuessed(t *testing.T) {
	for text, want := range map[string]string{
		"ID;MMR\na;1523,5":                  "1523.5",
		"id;mmr\na;1.523,5":                 "1523.5",
		"id;mmr\na;1\u00a0523,5":            "1523.5",
		"id,mmr\na,\"1,523.5\"":             "1523.5",
		"id;mmr\na;1.523\nb;7,5":            "1523",
		"id,mmr\na,\"1,523\"\nb,7.5":        "1523",
		"id;mmr;uncertainty\na;1,523;80,5":  "1.523",
		"id;mmr\na;1.523":                   `line 2: mmr: "1.523" may be 1523 or 1.523`,
		"id,mmr\na,\"1,523\"":               `line 2: mmr: "1,523" may be 1523 or 1.523`,
		"id,mmr\na,1523,5":                  "line 2: it has 3 cells, and the header 2",
		"id,mmr\na,NaN":                     `line 2: mmr: "NaN" is not a number`,
		"id,mmr\n\na,5001":                  "line 3: mmr: 5001 is not from 0 to 5000",
		"id,mmr\na,1\na,2":                  `line 3: "a" has another rating on line 2`,
		"id,mmr\na,1\n\"b,2\nc,3":           `line 3: extraneous or missing "`,
		"id,mmr\na,900\nb,1201\nTotal,2101": `line 4: "Total" sums up the rows above it`,
		"id,mmr\na,900\nb,1201\nAVG,1051":   `line 4: "AVG" sums up the rows above it`,
		"id,mmr\na,900\nb,1201\nTotal,800":  "900",
		"id,mmr,MMR\na,1,2":                 "line 1: two columns are named mmr",
		"Roster\nid,elo\na,1":               `line 2: the header "id,elo" has no column mmr; try --columns id=id,mmr=elo`,
	} {
		players, _, err := ReadRatings(strings.NewReader(text), nil)
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && fmt.Sprint(players[0].MMR) != want {
			t.Errorf("%q: got %v, %v; want %s", text, players, err, want)
		}
	}
}

func FuzzFiles(f *testing.F) {
	f.Add(twoGames)
	f.Add("game,player,team,won,at,side,party,performance\ng,a,x,1,3/4/25,red,p,1\ng,b,x,1,,,p,2\ng,c,y,0,,blue,,")
	f.Add("a,b,r,at\nx,y,½-½,3 Jan 2025\nx,y,x,\nx,y,3:1,1")
	f.Add("id;mmr\n'=a;1.523,5\n")
	f.Add(`{"id":1,"teams":[["a",2],["b"]],"winner":null,"leavers":["a"]}{"matches":[{"teams":[{"players":[{"id":"a"}]}],"result":{"winner":0}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		result, _, noGames := rate(Format{}, domain.DefaultQueue(), text)
		_, _, noRatings := ReadRatings(strings.NewReader(text), nil)
		duels := Format{Teams: [][]string{{"a"}, {"b"}}, Result: "r"}
		_, _, noDuels := rate(duels, ratedBy(domain.RatingAdaptive), text)
		for _, err := range []error{noGames, noDuels, noRatings} {
			if err != nil && !errors.Is(err, domain.ErrInvalid) && !errors.Is(err, domain.ErrTooLarge) || math.IsNaN(result.LogLoss) {
				t.Fatalf("%v, %+v", err, result)
			}
		}
	})
}
