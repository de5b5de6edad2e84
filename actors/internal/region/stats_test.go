package region_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// watched returns a stage whose core stores its lesson as a service's does, so that "restart" is a crash.
func watched(t *testing.T, script string) *stage {
	setup := region.Setup{LessonEvery: 2 * time.Second}
	s := &stage{T: t, setup: setup, store: store.NewMemory(true), now: opening, ids: map[byte]int{}}
	s.run(script)
	return s
}

// run does a scenario's commands, which semicolons separate.
func (s *stage) run(script string) {
	for command := range strings.SplitSeq(script, ";") {
		words := strings.Fields(command)
		s.do(words[0], words[1:])
	}
}

func (s *stage) stats() *region.Inspection {
	must(0, s.core.Step(region.Input{Message: &region.Inspect{Closely: true}, At: s.now}, region.Known{}))
	return s.core.Ready().Outcomes[0].Reply.(*region.Inspection)
}

func (s *stage) want(what string, got, want any) {
	s.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		s.Errorf("%s at %v:\n%s\nafter:\n%s", what, s.now.Sub(opening), diff, &s.out)
	}
}

func (s *stage) wantFailing(want bool) {
	s.Helper()
	s.want("placement failing", s.stats().PlacementFailing, want)
}

const nearFra = `{"pings":{"fra":10,"iad":60}}`

func TestAMatchThatIsNeverPlayedIsInNoFigure(t *testing.T) {
	s := watched(t, `placing 20s; rules team_size: 1, sites: [fra]; create p1-2 {"pings":{"fra":10}}; pass 70s`)
	stats := s.stats()
	s.want("recent", stats.Recent, domain.RecentStats{Aborted: 3})
	s.want("sites", stats.Sites, []domain.SiteStats{{Name: "fra", Tickets: 2, Failing: true}})

	s.run("pass 5s; placed m4")
	stats = s.stats()
	s.want("matches", []int{stats.Recent.Matches, stats.Recent.Aborted, stats.Sites[0].Matches}, []int{1, 3, 1})
	if p50 := stats.Recent.WaitP50S; math.Abs(p50-75) > 0.022*75 {
		t.Errorf("the median wait is %v, where both players waited 75 s", p50)
	}
}

func TestAnAbortTakesBackAllThatARunningMatchAdded(t *testing.T) {
	const first = `rules team_size: 2, patience: 1s, sites: [fra]; create p1-4 {"pings":{"fra":10}}; pass 20s`
	want := watched(t, first+"; pass 40s").stats()
	want.Recent.Aborted = 1

	const far = ` {"pings":{"fra":40}}`
	s := watched(t, first+"; create a a:1500"+far+"; create b b:1505"+far+"; create c c:1510"+far)
	s.run("create d d:1520" + far + "; pass 20s; backfill m2 1m c; create e e:1490" + far + "; pass 20s")
	s.want("the joiner", must(s.store.Tickets(s.Context(), "e"))[0].MatchID, "m2")
	s.want("matches", s.stats().Recent.Matches, 2)
	s.run("abort m2 d")
	got := s.stats()
	s.want("recent", got.Recent, want.Recent)
	s.want("sites", got.Sites, want.Sites)
	s.want("latest", got.Latest, []string{"m1"})
}

func TestAnAbortTakesNothingBackOfAMatchThatACrashLeftUncounted(t *testing.T) {
	s := watched(t, "rules team_size: 1; create p1-2; pass 3s; create p3-4; pause 500ms; restart")
	want := s.stats().Recent
	s.setup.LessonEvery = 0
	s.run("restart; pass 1s; restart; abort m2")
	got := s.stats().Recent
	s.want("matches and waits", []any{got.Matches, got.Aborted, got.WaitP99S}, []any{1, 1, want.WaitP99S})
}

func TestPlayersAreCountedAtEveryStep(t *testing.T) {
	counts := func(s *stage) []int {
		stats := s.stats()
		return []int{stats.Players, stats.AcceptingPlayers, stats.PlacingPlayers, stats.Sites[0].PlacingPlayers}
	}
	s := watched(t, "placing 1m; rules team_size: 1, ready_check: 10s, sites: [fra, iad]; create p1-2 "+nearFra)
	s.want("searching", counts(s), []int{2, 0, 0, 0})
	s.run("pass 1s")
	s.want("accepting", counts(s), []int{0, 2, 0, 0})
	s.run("accept p1-2; pass 3s; restart")
	s.want("placing", counts(s), []int{0, 0, 2, 2})
	s.want("the longest", s.stats().LongestPlacingS, 3.0)
	s.run("placed m1")
	s.want("playing", counts(s), []int{0, 0, 0, 0})
	s.run("backfill m1 1m p1; create p3 " + nearFra + "; pass 1s; accept p3")
	s.want("joining", counts(s), []int{0, 0, 1, 1})
}

func TestAnOutageShowsInFiveSecondsHoweverFewTriesEnd(t *testing.T) {
	for name, try := range map[string]string{"no answer": "pause 0s", "a long Retry-After": "failed m1"} {
		t.Run(name, func(t *testing.T) {
			s := watched(t, "placing 2m; rules team_size: 1; create p1-2; pass 1s; "+try+"; pass 4s")
			s.wantFailing(false)
			s.run("pass 1s")
			s.wantFailing(true)
			s.run("pass 1m")
			s.wantFailing(true)

			s.run("create p3-4; pass 1s; placed m2")
			s.wantFailing(false)
			s.run("pass 54s") // in which m1, still waiting to try again, runs out of time
			s.want("aborted", s.stats().Recent.Aborted, 1)
			s.wantFailing(false)
		})
	}
}

func TestAJoinEndsNoOutage(t *testing.T) {
	s := watched(t, "placing 2m; rules team_size: 1; create p1-2; pass 1s; placed m1")
	s.run("create p3-4; pass 1s; failed m2; failed m2; failed m2")
	s.wantFailing(true)
	s.run("backfill m1 1m p1; create p5; pass 1s; placed j1")
	s.want("the joiner", must(s.store.Tickets(s.Context(), "p5"))[0].State, domain.TicketMatched)
	s.wantFailing(true)
	s.run("placed m2")
	s.wantFailing(false)
}

func TestAPlacerThatIsAlwaysSlowIsNoOutage(t *testing.T) {
	s := watched(t, "placing 2m; rules team_size: 1; create p1-2; pass 9s; placed m1; create p3-4; pass 16s")
	s.wantFailing(false)
	s.run("pass 1s")
	s.wantFailing(true)
}

func TestAMatchThatWasToldToWaitLeavesAStalledSite(t *testing.T) {
	s := watched(t, "placing 2m; rules team_size: 1, sites: [fra, iad]; create p1-2 "+nearFra)
	s.run("pass 1s; failed m1; pass 6s")
	s.want("sites", s.stats().Sites, []domain.SiteStats{{Name: "fra", Failing: true}, {Name: "iad", PlacingPlayers: 2}})
}

func TestASitesTroubleEndsSoonAfterItsPause(t *testing.T) {
	s := watched(t, "placing 2m; rules team_size: 1, sites: [fra, iad]; create p1-2 "+nearFra)
	s.run("pass 1s; failed m1; failed m1; failed m1; pass 1s; placed m2; pass 10s")
	s.wantFailing(true)
	s.want("a tick is due", s.core.Gauges().Due, s.now.Add(time.Second).UnixNano())
	s.run("pass 1s")
	s.wantFailing(false)

	s.run("pass 1m; create p3-4 " + nearFra + "; pass 1s; failed m3")
	s.wantFailing(true) // at the first failure, since it never gave a server
}

func TestRecentFiguresSurviveACrashAndNewRules(t *testing.T) {
	const rules = "rules team_size: 2, roles: [tank, heal], sites: [fra, iad]"
	s := watched(t, rules+"; create p1-8 "+nearFra+"; pass 30s; abort m1; create t t:1500:tank "+nearFra)
	s.run("pass 2s")
	want := s.stats()
	s.want("before", []int{want.Recent.Matches, want.Recent.Aborted, want.RoleSample}, []int{1, 1, 9})
	for _, command := range []string{"restart", rules + ", timeout: 1h"} {
		s.run(command)
		got := s.stats()
		s.want(command, got.RegionStats, want.RegionStats)
		s.want(command, got.Latest, want.Latest)
	}

	s.run("rules team_size: 2, roles: [heal, mage], sites: [fra, iad]")
	s.want("under other roles", []int{s.stats().Recent.Matches, s.stats().RoleSample}, []int{1, 0})
	s.run("pause 5m; restart")
	s.want("five minutes on", s.stats().Recent, domain.RecentStats{})
}

func TestShortRolesAdmitTooLittleTraffic(t *testing.T) {
	s := watched(t, "rules team_size: 2, roles: [tank, heal]")
	verdict := func() string {
		stats := s.stats()
		return fmt.Sprint(stats.RoleSample, stats.TooFewToTell, stats.ShortRoles)
	}
	s.want("nobody", verdict(), "0 true []")
	s.run("create a a:1500:tank")
	s.want("one who waits", verdict(), "1 true [heal]")
	s.run("cancel a")
	s.want("one who left", verdict(), "1 true []")
	s.run("create p1-28")
	s.want("too few", verdict(), "29 true []")
	s.run("create p29")
	s.want("enough", verdict(), "30 false []")
	s.run("rules team_size: 2")
	s.want("no roles", verdict(), "0 false []")
}

func TestALargeLobbyNamesThoseWhoDroppedOut(t *testing.T) {
	s := watched(t, "placing 1m; rules teams: 20, team_size: 1, ready_check: 10s; create p1-20; pass 1s")
	s.run("decline p1; accept p3-20; pass 10s; create p21-22; pass 1s; accept p21-22; gone m1")
	m := must(s.store.Matches(s.Context(), "m1"))[0]
	s.want("dropouts", m.Dropouts, []domain.Dropout{
		{Player: "p1", Reason: domain.ReasonDeclined, At: opening.Add(time.Second)},
		{Player: "p2", Reason: domain.ReasonNoAnswer, At: opening.Add(11 * time.Second)},
	})
	s.want("its abort", fmt.Sprint(m.Reason, m.AtFault), "placement_failed[]")
}
