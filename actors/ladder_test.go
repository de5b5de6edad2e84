package actors_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// duels is a queue in which any two meet at once, unless one is sheltered by a narrower window.
const duels = "team_size: 1, patience: 1ms, mmr_window: {start: 5000, per_second: 0, max: 5000}, "

func duelWorld(t *testing.T, keys string) *world {
	return newWorld(t, actors.Options{Rules: rules(duels + keys)})
}

// enter queues a player on their stored rating, or as "ari=1200" on an MMR of the ticket's own.
func (w *world) enter(party ...string) domain.Ticket {
	w.players++
	r := domain.TicketRequest{ID: fmt.Sprint("t", w.players), Region: "KR"}
	for _, player := range party {
		id, given, has := strings.Cut(player, "=")
		p := domain.Player{ID: id, LatencyMS: 30}
		if has {
			p.MMR = new(0.0)
			must(fmt.Sscan(given, p.MMR))
		}
		r.Players = append(r.Players, p)
	}
	return must(w.create(r))
}

// meet returns the match of two players, and the result by which the first wins it.
func (w *world) meet(first, second string) (match string, win domain.Result) {
	w.Helper()
	id := w.enter(first).Players[0].ID
	w.enter(second)
	m := w.oneMatch(time.Minute)
	team, _ := seatOf(m, id)
	return m.ID, domain.Result{Winner: &team}
}

// beats plays a duel, and returns its match and the winner's change.
func (w *world) beats(winner, loser string) (string, domain.RatingChange) {
	w.Helper()
	match, win := w.meet(winner, loser)
	changes := must(w.ReportResult(w.Context(), match, win))
	return match, changes[*win.Winner]
}

func (w *world) void(match string) {
	must(w.ReplaceResult(w.Context(), match, domain.Result{Outcome: domain.OutcomeVoid}))
}

func (w *world) set(player string, r domain.Rating) {
	must(0, w.SetRating(w.Context(), player, "ranked", r))
}

func (w *world) rating(player string) domain.Rating { return w.player(player).Ratings["ranked"] }

// board lists a whole board as "1ari 2bo".
func (w *world) board(f actors.RatingFilter) string {
	page, _, err := w.Ratings(w.Context(), "ranked", f)
	var rows []string
	for _, r := range must(page, err) {
		rows = append(rows, fmt.Sprint(r.Rank, r.ID))
	}
	return strings.Join(rows, " ")
}

func (w *world) pool(name string) domain.PoolDetail { return must(w.Pool(w.Context(), name)) }

func (w *world) change(keys string) actors.RulesOutcome {
	return must(w.ChangeRules(w.Context(), rules(duels+keys), actors.RulesChange{}))
}

func TestABoardFollowsItsPoolsPresentModel(t *testing.T) {
	for _, before := range []string{"rating: elo", "rating_pool: other"} {
		w := duelWorld(t, before)
		for player, mmr := range map[string]float64{"idle": 1783, "winner": 2000, "loser": 2000} {
			w.set(player, domain.Rating{MMR: mmr})
		}
		w.change("rating: openskill")
		w.beats("winner", "loser")
		w.want(w.board(actors.RatingFilter{}), "1winner 2loser 3idle")

		w.set("sure", domain.Rating{MMR: 1700, Uncertainty: 10, Games: 90})
		w.want(w.board(actors.RatingFilter{Limit: 1}), "1sure")
		w.change("rating: elo")
		w.want(w.board(actors.RatingFilter{}), "1winner 2loser 3idle 4sure")
		w.change("rating: adaptive, placement_games: 100")
		w.want(w.board(actors.RatingFilter{}), "1winner 2loser 3idle 4sure")
	}
}

func TestALargePoolIsSortedAgainToItsLastPlayer(t *testing.T) {
	w := duelWorld(t, "rating: elo")
	for page := range 9 {
		ratings := make([]domain.PlayerRating, actors.MaxBulkRatings)
		for i := range ratings {
			ratings[i] = domain.PlayerRating{ID: fmt.Sprint("p", page, "-", i), Rating: domain.Rating{MMR: 2000}}
		}
		must(0, w.SetRatings(t.Context(), "ranked", ratings))
	}
	w.set("middling", domain.Rating{MMR: 1500, Uncertainty: 10})
	w.change("rating: openskill")
	w.want(w.board(actors.RatingFilter{Limit: 2}), "1middling 2p0-0")
	w.want(w.board(actors.RatingFilter{Around: "p8-999", Limit: 1}), "2p8-999")
}

func TestSettingAnMMRKeepsTheRestOfARating(t *testing.T) {
	w := duelWorld(t, "rating: openskill")
	w.set("ari", domain.Rating{MMR: 1700, Uncertainty: 80, Games: 30})
	w.set("ari", domain.Rating{MMR: 1900})
	w.want(w.rating("ari"), domain.Rating{MMR: 1900, Uncertainty: 80, Games: 30})
}

func TestNoCorrectionMovesARatingThatWasSetOrDeletedSince(t *testing.T) {
	w := duelWorld(t, "rating: elo")
	match, win := w.meet("ari", "bo")
	must(w.ReportResult(t.Context(), match, win))
	w.set("ari", domain.Rating{MMR: 2000})
	w.void(match)
	w.want([]float64{w.rating("ari").MMR, w.rating("bo").MMR}, "[2000 1500]")
	must(w.ReplaceResult(t.Context(), match, win))
	w.want([]float64{w.rating("ari").MMR, w.rating("bo").MMR}, "[2000 1484]")

	must(0, w.DeleteRating(t.Context(), "bo", "RANKED"))
	w.void(match)
	w.want(w.player("bo").Ratings, "map[]")
	w.beats("bo", "cy")
	must(w.ReplaceResult(t.Context(), match, win))
	w.want([]any{w.rating("bo").MMR, w.rating("bo").Games}, "[1516 1]")
}

func TestOnlyTheTicketOfAFirstRatedMatchStartsARating(t *testing.T) {
	w := duelWorld(t, "rating: elo")
	must(w.CancelTicket(t.Context(), w.enter("ari=3000").ID))
	voided, _ := w.beats("ari=2500", "bo=2500")
	w.void(voided)
	_, change := w.beats("ari=1200", "cy=1200")
	w.want([]float64{change.Before, change.After}, "[1200 1216]")
	_, change = w.beats("ari=3000", "di=1216")
	w.want([]float64{change.Before, change.After}, "[1216 1232]")
}

func TestADeletedPoolStaysDeleted(t *testing.T) {
	ctx := t.Context()
	for _, stored := range []bool{false, true} {
		options := actors.Options{Store: store.Wrap(store.NewMemory(true)), Rules: rules(duels + "rating_pool: old")}
		w := newWorld(t, options)
		match, win := w.meet("ari", "bo")
		e := w.Engine
		if stored {
			must(0, w.Close())
			options.Logger = quiet
			e = startOn(t, options, "")
		}
		must(0, e.SetRules(ctx, rules(duels+"rating_pool: new")))
		must(0, e.DeletePool(ctx, "old"))
		w.want(must(e.ReportResult(ctx, match, win)), "[]")
		w.want(must(e.Pools(ctx)), "[{new 0 [ranked]}]")
		w.wantRefusal(refusal(e.Pool(ctx, "old")), domain.ErrNotFound)
	}
}

func TestAMatchUnderWayRatesInItsOwnSeason(t *testing.T) {
	w := duelWorld(t, "rating_pool: old, rating: elo")
	match, win := w.meet("ari", "bo")
	w.change("rating_pool: new")
	must(w.ReportResult(t.Context(), match, win))
	w.want([]any{w.player("ari").Ratings["old"].MMR, w.pool("old").Model, w.pool("new").Model}, "[1516 elo adaptive]")
}

func TestRulesThatLeaveAPoolForAnEmptyOneAreWarnedOf(t *testing.T) {
	w := duelWorld(t, "")
	w.want(w.change("rating_pool: early").Warnings, "[]")
	w.change("")
	w.set("ari", domain.Rating{MMR: 1600})
	dry := must(w.ChangeRules(t.Context(), rules(duels+"rating_pool: rankd"), actors.RulesChange{DryRun: true}))
	for _, outcome := range []actors.RulesOutcome{dry, w.change("rating_pool: rankd")} {
		if text := fmt.Sprint(outcome.Warnings); !strings.Contains(text, `"rankd"`) || !strings.Contains(text, `"ranked"`) {
			t.Errorf("got %s", text)
		}
	}
	w.set("ari", domain.Rating{MMR: 1601})
	w.want(w.change("").Warnings, "[]")
}

func TestNoPoolChangesItsModelUnasked(t *testing.T) {
	const file = "{a: {team_size: 1}, b: {team_size: 1, elo: {k: 32}}, c: {team_size: 1, rating_pool: b}, d: {team_size: 1}}"
	ctx, kept := t.Context(), store.NewMemory(true)
	earlier := store.Rating{Player: "ari", Pool: "d", Rating: domain.Rating{MMR: 1500, Games: 1}, Revision: 1}
	must(0, kept.Commit(ctx, &store.Batch{Ratings: []store.Rating{earlier}})) // as an earlier release left it
	options := actors.Options{Store: store.Wrap(kept), Logger: quiet}
	e := startOn(t, options, file)
	want := func(want string) {
		t.Helper()
		if got := fmt.Sprint(e.Rules().Models()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	put := func(text string) {
		must(e.ChangeRules(ctx, must(domain.ParseRules([]byte("queues: "+text))), actors.RulesChange{}))
	}
	want("map[a:adaptive b:elo d:elo]")

	put("{a: {team_size: 1, openskill: {tau: 4}}}")
	must(0, e.SetRating(ctx, "ari", "a", domain.Rating{MMR: 1500}))
	must(0, e.Close())
	e = startOn(t, options, file)
	want("map[a:openskill]")

	put("{other: {team_size: 1}}")
	put("{again: {team_size: 1, rating_pool: A}}")
	want("map[a:openskill]")
}

func TestPlacementGames(t *testing.T) {
	w := duelWorld(t, "placement_games: 2, tiers: [{name: Iron, from: 0}]")
	w.set("imported", domain.Rating{MMR: 1000})
	w.set("reset", domain.Rating{MMR: 3000, Provisional: true})
	standing := func(player string) string {
		return fmt.Sprint(w.rating(player).Provisional, " ", w.rating(player).Tier)
	}
	w.beats("new", "imported")
	w.want([]string{standing("new"), standing("imported"), standing("reset")}, "[true  false Iron true ]")
	w.want(w.board(actors.RatingFilter{}), "1imported 2reset 3new")

	_, change := w.beats("new", "imported")
	w.want([]string{standing("new"), change.TierBefore, change.TierAfter}, "[false Iron  Iron]")
	w.want(w.board(actors.RatingFilter{}), "1new 2imported 3reset")
}

func TestATierIsKeptUntilItsMarginIsPassed(t *testing.T) {
	w := duelWorld(t, "rating: elo, demotion_margin: 25, tiers: [{name: Silver, from: 1400}, {name: Gold, from: 1700}]")
	opponents := 0
	equal := func() string {
		opponents++
		id := fmt.Sprint("equal", opponents)
		w.set(id, domain.Rating{MMR: w.rating("ari").MMR})
		return id
	}
	w.set("ari", domain.Rating{MMR: 1690})
	promotion, change := w.beats("ari", equal())
	w.want([]string{change.TierBefore, change.TierAfter}, "[Silver Gold]")
	w.void(promotion)
	w.want(w.rating("ari").Tier, "Silver")

	w.beats("ari", equal())
	var tiers []string
	for range 2 {
		w.beats(equal(), "ari")
		tiers = append(tiers, fmt.Sprint(w.rating("ari").MMR, " ", w.rating("ari").Tier))
	}
	w.beats("ari", equal())
	w.want(append(tiers, w.rating("ari").Tier), "[1690 Gold 1674 Silver Silver]")

	w.set("ari", domain.Rating{MMR: 1000})
	w.want(w.rating("ari").Tier, "")
	w.change("rating: elo, tiers: [{name: Wood, from: 0}]")
	w.want(w.rating("ari").Tier, "Wood")
}

func TestEqualsShareARank(t *testing.T) {
	w := duelWorld(t, "")
	for player, mmr := range map[string]float64{"a": 1800, "b": 1800, "c": 1800, "d": 1700} {
		w.set(player, domain.Rating{MMR: mmr})
	}
	w.want(w.board(actors.RatingFilter{}), "1a 1b 1c 4d")
	w.want(w.board(actors.RatingFilter{Around: "d", Limit: 2}), "1c 4d")
}

func TestASureFavouriteWhoWinsKeepsTheirPlace(t *testing.T) {
	w := duelWorld(t, "")
	w.set("best", domain.Rating{MMR: 2600, Uncertainty: 20, Games: 500})
	w.set("next", domain.Rating{MMR: 2599.999, Uncertainty: 20, Games: 500})
	w.beats("best", "weak=900")
	w.want(w.board(actors.RatingFilter{}), "1best 2next 3weak")
}

func TestABoardOfActivePlayers(t *testing.T) {
	w := duelWorld(t, "placement_games: 0")
	w.set("never", domain.Rating{MMR: 2900})
	w.beats("best=2500", "second=2400")
	w.pass(365 * 24 * time.Hour)
	w.beats("ari", "bo")
	w.set("best", domain.Rating{MMR: 2600})
	month := actors.RatingFilter{ActiveWithin: 720 * time.Hour}
	w.want(w.board(month), "1ari 2bo")
	month.Around = "best"
	_, _, err := w.Ratings(t.Context(), "ranked", month)
	w.wantRefusal(err, domain.ErrNotFound)
}

// homeGround is a queue of duels with sides, of which [world.homeWins] makes one the stronger.
const homeGround = "sides: [{name: home, count: 1}, {name: away, count: 1}], "

func (w *world) homeWins(games int) (last *domain.Match) {
	for range games {
		w.enter(fmt.Sprint("p", w.players, "=1500"))
		w.enter(fmt.Sprint("p", w.players, "=1500"))
		last = w.oneMatch(time.Minute)
		must(w.ReportResult(w.Context(), last.ID, domain.Result{Scores: []float64{3, 1}}))
	}
	return last
}

func TestWhatAPoolLearnsIsUsedAndKept(t *testing.T) {
	options := actors.Options{Store: store.Wrap(store.NewMemory(true)), Rules: rules(duels + homeGround)}
	w := newWorld(t, options)
	first, last := w.homeWins(1), w.homeWins(40)
	if first.Teams[0].WinChance != 0.5 || last.Teams[0].WinChance < 0.6 {
		t.Errorf("home's chance went from %v to %v", first.Teams[0].WinChance, last.Teams[0].WinChance)
	}
	learned := w.pool("ranked")
	w.want([]any{learned.Games, learned.Constants.SideBonus["home"] > 50, learned.CalibrationError > 0}, "[41 true true]")
	must(w.ReplaceResult(t.Context(), last.ID, domain.Result{Winner: new(1)}))
	w.want(w.pool("ranked").Games, 41)

	must(0, w.Close())
	players := w.players
	w = newWorld(t, options)
	w.players = players
	w.want(*w.pool("ranked").Constants, *learned.Constants)
	must(0, w.InheritPool(t.Context(), "next", "ranked"))
	w.want(w.homeWins(1).Teams[0].WinChance >= last.Teams[0].WinChance, true)

	w.change(homeGround + "rating_pool: next")
	w.want(*w.pool("next").Constants, *learned.Constants)
	w.want(w.homeWins(2).Teams[0].WinChance >= last.Teams[0].WinChance, true)
	must(0, w.InheritPool(t.Context(), "next", "ranked"))
	w.want(w.pool("next").Games, 43)
}

func TestAWeightScalesAResultUnderEveryModel(t *testing.T) {
	for _, model := range []string{"adaptive", "elo", "openskill"} {
		gain := func(weight float64) float64 {
			w := duelWorld(t, "rating: "+model)
			match, win := w.meet("ari", "bo")
			win.Weight = &weight
			must(w.ReportResult(t.Context(), match, win))
			return max(w.rating("ari").MMR-1500, 0)
		}
		if none, half, full := gain(0), gain(0.5), gain(1); none != 0 || math.Abs(2*half-full) > 1e-6 || full < 10 {
			t.Errorf("under %s a winner gains %v, %v and %v", model, none, half, full)
		}
	}
}

func TestATicketKeepsItsPlayersShelterAndPartyBonus(t *testing.T) {
	kept := store.NewMemory(true)
	const keys = "team_size: 2, patience: 1ms, mmr_window: {start: 5000, per_second: 0, max: 5000}"
	w := newWorld(t, actors.Options{Store: store.Wrap(kept), Rules: rules(keys)})
	for game := range 30 {
		name := func(n int) string { return fmt.Sprint("p", game, "-", n, "=1500") }
		duo := w.enter(name(0), name(1))
		w.enter(name(2))
		w.enter(name(3))
		m := w.oneMatch(10 * time.Minute)
		team, _ := seatOf(m, duo.Players[0].ID)
		must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: &team}))
		if game == 29 && m.Teams[team].WinChance < 0.51 {
			t.Errorf("a duo's chance is %v", m.Teams[team].WinChance)
		}
	}
	w.set("placed", domain.Rating{MMR: 1500})
	var got []string
	for _, party := range [][]string{{"placed", "new"}, {"p0-0"}, {"p0-1=1500", "p0-2=1500"}} {
		ticket := w.enter(party...)
		for _, s := range must(kept.Tickets(t.Context(), ticket.ID))[0].Standings {
			got = append(got, fmt.Sprint(s.Provisional, s.Bonus > 10))
		}
	}
	w.want(strings.Join(got, ", "), "false true, true true, true false, false false, false false")
}

func TestWhatAHistoryTaughtAwaitsThePoolsMoveToItsModel(t *testing.T) {
	ctx := t.Context()
	options := actors.Options{Store: store.Wrap(store.NewMemory(true)), Logger: quiet}
	must(0, startOn(t, options, "{ranked: {rating: elo}}").Close())
	taught := rating.Learned{Games: 9, Slope: rating.Estimate{Value: 0.5, Variance: 0.01}}
	ratings := map[string]domain.Rating{"ari": {MMR: 1700, Games: 9}}
	must(0, actors.LoadPool(ctx, options.Store, rules("rating: adaptive").Queues["ranked"], ratings, taught))

	e := startOn(t, options, "{ranked: {}}")
	before := must(e.Pool(ctx, "ranked"))
	must(0, e.SetRules(ctx, rules("rating: adaptive")))
	after := must(e.Pool(ctx, "ranked"))
	if before.Model != domain.RatingElo || after.Constants.Slope != 0.5 || after.Players != 1 {
		t.Errorf("got %+v, and then %+v", before, after)
	}
}

func TestAResultIsRatedByRoleUnderOneLearning(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("roles: [tank, sup], rating_by_role: true, patience: 1ms")})
	for _, role := range []string{"tank", "sup", "tank", "sup"} {
		w.queue(1500, role)
	}
	changes := must(w.ReportResult(t.Context(), w.oneMatch(time.Minute).ID, domain.Result{Winner: new(0)}))
	tank := w.pool("ranked:tank")
	w.want([]any{changes[0].Pool, tank.Players, tank.Games, tank.Model, w.pool("ranked").Players}, "[ranked:tank 2 1 adaptive 0]")
}

func TestANewcomerIsNotDrawnBeyondTheirOwnWindow(t *testing.T) {
	for newcomer, sheltered := range map[string]bool{"new": true, "reset": true, "imported": false, "new=1500": false} {
		w := newWorld(t, actors.Options{Rules: rules("team_size: 1, patience: 1ms")})
		w.set("reset", domain.Rating{MMR: 1500, Provisional: true})
		w.set("imported", domain.Rating{MMR: 1500})
		w.enter("strong=2450")
		w.noMatch(5 * time.Minute)
		queued := w.enter(newcomer).QueuedAt
		waited := w.oneMatch(9 * time.Minute).MatchedAt.Sub(queued)
		const covered = 180 * time.Second // a window starts at 50, and gains 5 a second
		if sheltered != (waited >= covered) {
			t.Errorf("%s met a 2450 after %v", newcomer, waited)
		}
	}
}
