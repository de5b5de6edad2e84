package gateway

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

// lobbyOf has a party for each list of players' JSON.
func lobbyOf(alternatives int, parties ...string) string {
	list := strings.Join(parties, `]},{"players":[`)
	return fmt.Sprintf(`{"alternatives":%d,"parties":[{"players":[%s]}]}`, alternatives, list)
}

func rated(id string, mmr int) string { return fmt.Sprintf(`{"id":%q,"mmr":%d}`, id, mmr) }

func TestALobbyIsSplitByStoredRatingsAndNothingIsKept(t *testing.T) {
	s := start(t)
	s.call("PUT /v1/players/d/ratings/pairs", `{"mmr":2000}`).want(200)
	lobby := lobbyOf(10, rated("a", 1000), rated("b", 1200), rated("c", 1700), `{"id":"d"}`)
	var gaps []float64
	for _, split := range parse[splitList](s.call("POST /v1/queues/pairs/balance", lobby).want(200).body).Splits {
		gaps = append(gaps, split.TeamGap)
	}
	if fmt.Sprint(gaps) != "[50 250 750]" {
		t.Errorf("the gaps are %v", gaps)
	}
	s.call("GET /v1/players/a", "").refused(404, domain.ErrNotFound)
}

func TestABadLobbyIsRefusedWithItsField(t *testing.T) {
	s := start(t)
	a, b, c, d := rated("a", 1), rated("b", 1), rated("c", 1), rated("d", 1)
	for lobby, field := range map[string]string{
		lobbyOf(1, a, b, c):                   "parties",
		lobbyOf(1, a, b, c, d, rated("e", 1)): "parties",
		lobbyOf(1, a, b, c, a):                "parties[3].players[0].id",
		lobbyOf(1, a, b+","+c+","+d):          "parties[1].players",
		lobbyOf(1, a, b, c, rated("d", -1)):   "parties[3].players[0].mmr",
		lobbyOf(101, a, b, c, d):              "alternatives",
	} {
		if got := s.call("POST /v1/queues/pairs/balance", lobby).refused(422, domain.ErrInvalid); got.Field != field {
			t.Errorf("%s: got %+v, want the field %s", lobby, got, field)
		}
	}
	s.call("POST /v1/queues/none/balance", lobbyOf(1, a, b)).refused(404, domain.ErrNotFound)
}

func TestASplitIsTakenAsItStandsAndPlaced(t *testing.T) {
	calls := make(chan placementCall, 1)
	server := studio(t, func(w http.ResponseWriter, call placementCall) {
		calls <- call
		must(io.WriteString(w, `{"connection":"host"}`))
	})
	s := start(t, placeAt(server.URL))
	lobby := lobbyOf(1, rated("a", 1000)+","+rated("b", 1900), rated("c", 1400), `{"id":"d"}`)
	answer := s.call("POST /v1/queues/pairs/balance", lobby).want(200)
	split := string(parse[struct{ Splits []json.RawMessage }](answer.body).Splits[0])
	request := `{"id":"m1","queue":"pairs","region":"EU",` + split[1:]
	s.call("POST /v1/matches", request).want(201)
	<-calls
	s.eventually("it is ready", func() bool { return get[matchView](s, "/v1/matches/m1").State == domain.MatchReady })
	m := parse[matchView](s.call("POST /v1/matches", request).want(200).body)
	sameTeams := reflect.DeepEqual(m.Teams, parse[domain.Split]([]byte(split)).Teams)
	if !m.Given || string(m.Connection) != `"host"` || !sameTeams {
		t.Errorf("the split %s became %+v", split, m)
	}
	result := s.as(m.ServerToken).call("POST /v1/matches/m1/result", `{"winner":1}`).want(200)
	if changes := parse[ratingChanges](result.body).Changes; len(changes) != 4 {
		t.Errorf("the result made %+v", changes)
	}
}

func TestABadMatchIsRefusedWithItsField(t *testing.T) {
	s := start(t)
	const a, b = `{"players":[{"id":"a"}]}`, `{"players":[{"id":"b"}]}`
	for teams, field := range map[string]string{
		a:                     "teams",
		a + "," + b + "," + b: "teams",
		a + "," + a:           "teams[1].players[0].id",
		a + `,{"players":[]}`: "teams[1].players",
		a + `,{"players":[{"id":"b"},{"id":"c"}]}`:   "teams[1].players",
		a + `,{"players":[{"id":"b","role":"mid"}]}`: "teams[1].players[0].role",
		a + `,{"name":"red","players":[{"id":"b"}]}`: "teams[1].name",
	} {
		request := `{"queue":"duel","region":"EU","teams":[` + teams + `]}`
		if got := s.call("POST /v1/matches", request).refused(422, domain.ErrInvalid); got.Field != field {
			t.Errorf("%s: got %+v, want the field %s", teams, got, field)
		}
	}
}
