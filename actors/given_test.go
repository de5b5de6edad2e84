package actors_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// givenMatch has a team for each list of ids, whose players give nothing else.
func givenMatch(id string, teams ...[]string) domain.MatchRequest {
	request := domain.MatchRequest{ID: id, Region: "KR"}
	for _, ids := range teams {
		var team domain.GivenTeam
		for _, id := range ids {
			team.Players = append(team.Players, domain.GivenPlayer{Player: domain.Player{ID: id}})
		}
		request.Teams = append(request.Teams, team)
	}
	return request
}

func (w *world) give(request domain.MatchRequest) (domain.Match, error) {
	m, _, err := w.CreateMatch(w.Context(), request)
	return m, err
}

func TestAGivenMatchIsRatedUnlessItSaysNot(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, rating: elo, placement_games: 0, ready_check: 1m")})
	friendly := givenMatch("friendly", []string{"a"}, []string{"b"})
	friendly.Rated = new(false)
	for _, request := range []domain.MatchRequest{friendly, givenMatch("final", []string{"a"}, []string{"b"})} {
		w.want(must(w.give(request)).State, domain.MatchReady)
		must(w.ReportResult(t.Context(), request.ID, domain.Result{Winner: new(0)}))
	}
	rating := w.player("a").Ratings["ranked"]
	w.want([]any{rating.MMR, rating.Games}, "[1516 1]")
}

func TestAGivenMatchIsBackfilledAndAbortedAcrossARestart(t *testing.T) {
	options := actors.Options{Rules: rules("roles: [mid, sup], sides: [blue, red]"), Store: store.Wrap(store.NewMemory(true))}
	w := newWorld(t, options)
	request := givenMatch("m1", []string{"a", "b"}, []string{"c", "d"})
	request.Teams[0].Name = "red"
	request.Teams[0].Players[0].Role = "sup"
	must(w.give(request))
	w.want(must(w.Backfill(t.Context(), "m1", []string{"a"}, 0)).Teams[0].OpenRoles, "[sup]")
	must(0, w.Close())

	w = newWorld(t, options)
	w.queue(1500, "sup")
	w.pass(time.Second)
	m := must(w.Match(t.Context(), "m1"))
	team, joiner := seatOf(&m, "p1")
	w.want([]any{team, m.Teams[team].Name, joiner.Role, m.OpenSeats}, "[0 red sup 0]")
	w.want(must(w.AbortMatch(t.Context(), "m1", []string{"c"}, true)).State, domain.MatchAborted)
	w.want(w.get(w.get("t1").NextTicketID).State, domain.TicketSearching)
	again := domain.TicketRequest{Region: "KR", Players: []domain.Player{{ID: "c", PrimaryRole: "mid"}}}
	w.wantRefusal(refusal(w.create(again)), domain.ErrPenalised)
}

func TestAGivenMatchIsMadeOnceAndOnlyOfFreePlayers(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1")})
	request := givenMatch("m1", []string{"p1"}, []string{"b"})
	must(w.give(request))
	w.queue(1500, "")
	_, created, err := w.CreateMatch(t.Context(), request)
	w.want([]any{created, err}, "[false <nil>]")
	w.wantRefusal(refusal(w.give(givenMatch("m1", []string{"b"}, []string{"c"}))), domain.ErrMatchConflict)
	w.wantRefusal(refusal(w.give(givenMatch("m2", []string{"b"}, []string{"p1"}))), domain.ErrPlayerBusy)
}

func TestASplitBecomesAMatchWithItsPartiesAndRoles(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("roles: [mid, sup]")})
	var lobby domain.Lobby
	for _, picks := range [][]string{{"sup", "sup/mid"}, {"mid"}, {""}} {
		lobby.Parties = append(lobby.Parties, domain.LobbyParty{Players: w.ticket(1500, picks...).Players})
	}
	split := must(w.Balance(t.Context(), "ranked", lobby))[0]
	w.want(must(w.give(domain.MatchRequest{Region: "KR", Teams: split.Given()})).Teams, split.Teams)
}

func TestAGivenMatchThatFindsNoServerIsAborted(t *testing.T) {
	none := func(context.Context, domain.Match) (json.RawMessage, error) { return nil, errors.New("no servers") }
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, refuse_in_match: true"), Place: none, PlacementTimeout: time.Minute})
	w.want(must(w.give(givenMatch("m1", []string{"a"}, []string{"b"}))).State, domain.MatchPlacing)
	next := givenMatch("m2", []string{"a"}, []string{"c"})
	w.wantRefusal(refusal(w.give(next)), domain.ErrPlayerBusy)
	w.pass(2 * time.Minute)
	w.want(must(w.Match(t.Context(), "m1")).Reason, domain.ReasonPlacementFailed)
	must(w.give(next))
}
