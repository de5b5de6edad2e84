package actors_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

var shapes = []string{
	"", "team_size: 3, max_party: 3", "team_size: 1", "roles: [tank, dps, dps, heal, heal], max_party: 3",
	"teams: 1, roles: [tank, heal, dps, dps], max_party: 4", "teams: 1, max_party: 1, search: narrowing",
	"team_size: 8, max_party: 8", "roles: [a, b, c], max_party: 3, search: classic", "search: classic, classic: {pool: 11}",
}

// randomGame returns rules and a trace. Each shape comes up in turn, and some traces need several stripes.
func randomGame(seed int) (domain.Rules, []domain.Arrival) {
	r, game := rand.New(rand.NewPCG(uint64(seed), 0)), rules(shapes[seed%len(shapes)])
	q := game.Queues["ranked"]
	q.Autofill, q.MutualWindows = r.IntN(3) > 0, r.IntN(4) == 0
	q.Patience, q.Tick, q.Timeout = oneOf(r, time.Second, 12*time.Second), oneOf(r, 700*time.Millisecond, 2*time.Second), oneOf(r, 20*time.Second, 90*time.Second)
	q.MMRWindow = domain.Window{Start: oneOf(r, 0.0, 50, 200), PerSecond: oneOf(r, 0.0, 5, 20), Max: oneOf(r, 120.0, 1000)}
	q.Bands.CellMMR, q.Bands.Relearn, q.Credit.Nearest = oneOf(r, 50.0, 100), 2*time.Second, oneOf(r, 16, 60)

	count, gap := 400, oneOf(r, 0, 30*time.Millisecond, 400*time.Millisecond)
	if seed%5 == 0 && q.Search == domain.SearchCredit && q.Seats() < 8 {
		count, gap, q.Timeout = 4000, gap/200, 20*time.Second
	}
	picks := append(q.RoleNames(), domain.RoleFill)
	picks = slices.Concat(picks, slices.Repeat(picks[:1+r.IntN(len(picks))], 6))
	parties, spread, at := oneOf(r, 0.0, 0.2, 0.9), oneOf(r, 0.0, 100, 400), epoch
	arrivals := make([]domain.Arrival, count)
	for i := range arrivals {
		at = at.Add(time.Duration(r.ExpFloat64() * float64(gap)).Truncate(time.Millisecond))
		a := domain.Arrival{TicketRequest: domain.TicketRequest{ID: fmt.Sprint("t", i), Region: oneOf(r, "KR", "KR", "KR", "NA")}, QueuedAt: at}
		if r.IntN(10) == 0 {
			a.CancelAt = at.Add(time.Duration(r.IntN(20)) * 350 * time.Millisecond)
		}
		for first := r.IntN(8 * count); len(a.Players) == 0 || len(a.Players) < q.MaxParty && r.Float64() < parties; first++ {
			a.Players = append(a.Players, domain.Player{
				ID: fmt.Sprint("p", first), MMR: new(math.Round(max(0, 1500+spread*r.NormFloat64()))), LatencyMS: float64(10 + r.IntN(50)),
				PrimaryRole: oneOf(r, picks...), SecondaryRole: oneOf(r, oneOf(r, picks...), ""),
			})
		}
		arrivals[i] = a
	}
	return game, arrivals
}

// play returns a whole run, with its matches as bytes without their ids.
func play(t *testing.T, options actors.Options, layout domain.Layout, arrivals []domain.Arrival) (actors.Report, []byte) {
	options.Rules, options.Logger = options.Rules.Clone(), quiet
	options.Rules.Queues["ranked"].Layout = layout
	v := must(actors.StartVirtual(t.Context(), options))
	defer v.Close()
	report := must(v.Advance(t.Context(), arrivals[len(arrivals)-1].QueuedAt.Add(2*time.Minute), arrivals))
	if v.Waiting() > 0 {
		t.Errorf("%d tickets outlived their timeout", v.Waiting())
	}
	var text bytes.Buffer
	for _, m := range slices.Concat(report.Matches, report.Updated) {
		anonymous := *m
		anonymous.ID = ""
		must(0, json.NewEncoder(&text).Encode(anonymous))
	}
	return report, text.Bytes()
}

var (
	layouts = []domain.Layout{domain.LayoutSingle, domain.LayoutGrid, domain.LayoutQuadtree, domain.LayoutMerged}
	workers = []int{1, 2, 8}
)

func wantTwin(t *testing.T, options actors.Options, layout domain.Layout, arrivals []domain.Arrival, twin []byte) {
	t.Helper()
	if _, got := play(t, options, layout, arrivals); !bytes.Equal(got, twin) {
		t.Errorf("%s with %d workers differs from the twin that never sleeps", layout, options.Workers)
	}
}

func TestRandomGamesKeepTheHardRulesUnderEveryLayout(t *testing.T) {
	t.Parallel()
	seeds, matches := 6*len(shapes), 0
	if testing.Short() {
		seeds = len(shapes)
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			game, arrivals := randomGame(seed)
			report, twin := play(t, actors.Options{Rules: game, Workers: 1}.Sleepless(), domain.LayoutSingle, arrivals)
			audit(t, game.Queues["ranked"], arrivals, report)
			matches += len(report.Matches)
			for i, layout := range layouts {
				if !testing.Short() || (seed+i+1)%len(layouts) == 0 {
					wantTwin(t, actors.Options{Rules: game, Workers: workers[(seed+i+1)%len(workers)]}, layout, arrivals, twin)
				}
			}
		})
	}
	if matches < 20*seeds {
		t.Errorf("only %d matches formed, too few to test anything", matches)
	}
}

// audit holds a run to the hard rules, and wants every ticket to end in exactly one way.
func audit(t *testing.T, q *domain.Queue, arrivals []domain.Arrival, report actors.Report) {
	byID, ends := map[string]*domain.Arrival{}, map[string][]time.Time{}
	for i := range arrivals {
		byID[arrivals[i].ID] = &arrivals[i]
	}
	for _, m := range report.Matches {
		for _, a := range auditMatch(t, q, byID, m) {
			ends[a.ID] = append(ends[a.ID], m.MatchedAt)
		}
	}
	for _, ticket := range slices.Concat(report.TimedOut, report.Cancelled) {
		if ends[ticket.ID] = append(ends[ticket.ID], ticket.EndedAt); ticket.Reason == "" {
			t.Errorf("%s ended without a reason", ticket.ID)
		}
	}
	busyUntil := map[string]time.Time{}
	for i, a := range arrivals {
		// A ticket that a tick ends at the moment of an arrival was still there for it.
		busy := slices.ContainsFunc(a.Players, func(p domain.Player) bool { return busyUntil[p.ID].After(a.QueuedAt) })
		free := !slices.ContainsFunc(a.Players, func(p domain.Player) bool { return !busyUntil[p.ID].Before(a.QueuedAt) })
		refused := slices.ContainsFunc(report.Refused, func(r actors.Refusal) bool { return r.Arrival == i })
		if _, invalid := q.Renormalise(a.TicketRequest); invalid != nil {
			busy, free = true, false
		}
		if busy && !refused || free && refused || refused != (len(ends[a.ID]) == 0) || len(ends[a.ID]) > 1 {
			t.Fatalf("%s: busy %v, refused %v, ended at %v", a.ID, busy, refused, ends[a.ID])
		}
		for _, p := range a.Players {
			if !refused {
				busyUntil[p.ID] = ends[a.ID][0]
			}
		}
	}
}

func auditMatch(t *testing.T, q *domain.Queue, byID map[string]*domain.Arrival, m *domain.Match) (tickets []*domain.Arrival) {
	if len(m.Teams) != q.Teams || len(seats(m)) != q.Teams*q.Seats() || m.MatchedAt.UnixNano()%int64(q.Tick) != 0 {
		t.Fatalf("misshapen match %+v", m)
	}
	players := 0
	for i, seat := range seats(m) {
		a := byID[seat.Ticket]
		if !slices.Contains(tickets, a) {
			tickets, players = append(tickets, a), players+len(a.Players)
		}
		for _, p := range a.Players {
			if team, _ := seatOf(m, p.ID); team != i/q.Seats() {
				t.Errorf("the party of %s is split", a.ID)
			} else if p.ID == seat.ID && len(q.Roles) > 0 && (seat.Role != q.Roles[i%q.Seats()] || seat.Fit != fit(p, seat.Role)) {
				t.Errorf("%s has seat %d as %s, labelled %s", p.ID, i, seat.Role, seat.Fit)
			}
		}
		wait, cancelled := m.MatchedAt.Sub(a.QueuedAt), !a.CancelAt.IsZero() && !m.MatchedAt.Before(a.CancelAt)
		if a.Region != m.Region || wait < 0 || wait > q.Timeout || cancelled || seat.Fit == domain.FitAutofill && !q.Autofill {
			t.Errorf("%s may not be in %+v", a.ID, m)
		}
	}
	anchors := slices.DeleteFunc(slices.Clone(tickets), func(a *domain.Arrival) bool { return !coversAll(q, a, tickets, m.MatchedAt) })
	if players != len(seats(m)) || len(anchors) == 0 || q.MutualWindows && len(anchors) < len(tickets) {
		t.Errorf("%d players, and %d of %d tickets cover the rest, in %+v", players, len(anchors), len(tickets), m)
	}
	return tickets
}

func fit(p domain.Player, role string) domain.Fit {
	if p.PrimaryRole == role || p.PrimaryRole == domain.RoleFill {
		return domain.FitPrimary
	} else if p.SecondaryRole == role || p.SecondaryRole == domain.RoleFill {
		return domain.FitSecondary
	}
	return domain.FitAutofill
}

func coversAll(q *domain.Queue, anchor *domain.Arrival, tickets []*domain.Arrival, now time.Time) bool {
	means := func(a *domain.Arrival) (float64, float64) {
		return (&domain.Ticket{TicketRequest: a.TicketRequest}).Means()
	}
	wait := now.Sub(anchor.QueuedAt).Seconds()
	mmr, latency := means(anchor)
	return !slices.ContainsFunc(tickets, func(other *domain.Arrival) bool {
		x, y := means(other)
		return math.Abs(x-mmr) > q.MMRWindow.After(wait)+1e-6 || math.Abs(y-latency) > q.LatencyWindow.After(wait)+1e-6
	})
}
