package sqlite

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

const fixtureRules = `queues:
  duel: {roles: [mid], max_party: 1, tick: 10ms, patience: 1ms, ready_check: 1h, rating: openskill}
  brief: {team_size: 1, max_party: 1, tick: 10ms, timeout: 20ms}
  solo: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, timeout: 24h}
  pairs: {team_size: 2, timeout: 24h}
`

// contents is everything in a store.
type contents struct {
	Secret  []byte
	Tickets []*store.Ticket
	Matches []*store.Match
	Players []*player
	Ratings []*ratings
	Events  []store.Event
	// Archive is nil in the formats before 3.
	Archive *archive
}

type archive struct {
	Pools    []*store.Pool
	Sums     []sums.Part
	Versions []domain.RulesVersion
}

func archiveOf(ctx context.Context, s store.Store) *archive {
	a := &archive{Pools: must(s.Pools(ctx, "duel", "solo")), Versions: must(s.RulesVersions(ctx))}
	byKey := map[sums.Key]sums.Packed{}
	always := sums.Filter{Since: time.Unix(0, 0), Until: time.Now().Add(time.Hour)}
	must(0, s.Sums(ctx, always, func(p sums.Part) { byKey[p.Key] = byKey[p.Key].Plus(p.Sums) }))
	for key, packed := range byKey {
		a.Sums = append(a.Sums, sums.Part{Key: key, Sums: packed})
	}
	slices.SortFunc(a.Sums, func(a, b sums.Part) int { return strings.Compare(fmt.Sprint(a.Key), fmt.Sprint(b.Key)) })
	return a
}

// A player of format 1 had the time at which their record began, which the migration turns into [store.Store.Erased].
type player struct {
	store.Player
	Since time.Time `json:"since,omitzero"`
	// Starts had the MMRs of their first tickets, which start no rating now.
	Starts json.RawMessage `json:"starts,omitempty"`
}

// ratings are one player's.
type ratings struct {
	Player string                   `json:"player"`
	Pools  map[string]domain.Rating `json:"pools"`
	Recent []domain.RatingChange    `json:"recent"`
}

func contentsOf(ctx context.Context, s store.Store) (c contents) {
	c.Secret, c.Tickets, c.Matches = s.Secret(), must(s.ListTickets(ctx, store.Filter{})), must(s.ListMatches(ctx, store.Filter{}))
	var ids []string
	for _, t := range c.Tickets {
		ids = append(ids, t.Players[0].ID)
	}
	for _, p := range must(s.Players(ctx, ids...)) {
		if c.Players = append(c.Players, nil); p != nil {
			c.Players[len(c.Players)-1] = &player{Player: *p}
		}
	}
	c.Ratings = make([]*ratings, len(ids))
	for i, r := range must(s.Ratings(ctx, ids...)) {
		if r != nil {
			c.Ratings[i] = &ratings{ids[i], map[string]domain.Rating{}, must(s.History(ctx, ids[i]))}
			for _, rating := range r.Pools {
				c.Ratings[i].Pools[rating.Pool] = rating.Rating
			}
		}
	}
	for more := must(s.Events(ctx, 0)); len(more) > 0; more = must(s.Events(ctx, uint64(len(c.Events)))) {
		c.Events = append(c.Events, more...)
	}
	c.Archive = archiveOf(ctx, s)
	return c
}

// releasedFormats is how many formats a release has written. A later one may still change, and has no kept store.
const releasedFormats = 3

// TestEveryFormatOpensWhole reads each kept store, and wants what its own release read from it.
// UPDATE=1 makes the store of a newly released format, and never replaces one.
func TestEveryFormatOpensWhole(t *testing.T) {
	for i := range releasedFormats {
		kept := fmt.Sprintf("testdata/format%d", i+1)
		if _, err := os.Stat(kept + ".db"); err != nil && os.Getenv("UPDATE") != "" && i+1 == len(migrations) {
			makeFixture(t, kept)
		}
		dir := t.TempDir()
		must(0, os.WriteFile(filepath.Join(dir, databaseFile), must(os.ReadFile(kept+".db")), 0o600))
		var want contents
		decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(kept + ".json"))))
		decoder.DisallowUnknownFields() // a renamed field would otherwise be lost on both sides
		must(0, decoder.Decode(&want))
		handle := opened(t, dir)
		got := contentsOf(t.Context(), store.Unwrap(handle))
		if want.Archive == nil {
			got.Archive = nil
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(player{}, "Seen", "Since", "Starts", "Queued")); diff != "" {
			t.Errorf("%s: %s", kept, diff)
		}
		resumeFixture(t, handle)
	}
}

func TestErasuresOfFormat1Hold(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, databaseFile), must(os.ReadFile("testdata/format1.db")), 0o600))
	alter(dir, `DELETE FROM players WHERE id = 'ready0';
		UPDATE players SET body = CAST(json_set(CAST(body AS TEXT), '$.since', '2099-01-01T00:00:00Z') AS BLOB) WHERE id = 'finished1'`)
	kept := store.Unwrap(opened(t, dir))
	var matches []string
	for _, m := range must(kept.ListMatches(t.Context(), store.Filter{})) {
		matches = append(matches, m.ID)
	}
	tickets := must(kept.Tickets(t.Context(), "ready0", "finished1"))
	want := map[string][]string{tickets[0].MatchID: {"ready0"}, tickets[1].MatchID: {"finished1"}}
	if diff := cmp.Diff(want, must(kept.Erased(t.Context(), matches...))); diff != "" {
		t.Error(diff)
	}
}

// resumeFixture wants the matches that were forming to go on.
func resumeFixture(t *testing.T, handle *actors.Store) {
	engine := must(actors.Start(t.Context(), actors.Options{Rules: must(domain.ParseRules([]byte(fixtureRules))), Store: handle}))
	defer engine.Close()
	match := must(engine.Ticket(t.Context(), "accepting1")).MatchID
	if got := must(engine.Accept(t.Context(), "accepting1", "accepting1", match)); got.State != domain.TicketMatched {
		t.Errorf("got %+v", got)
	}
	if got := must(engine.Ticket(t.Context(), "placing0")); got.State != domain.TicketMatched {
		t.Errorf("without placement, got %+v", got)
	}
}

// makeFixture leaves a ticket and a match in every state, each pair in a region named for its fate.
func makeFixture(t *testing.T, kept string) {
	ctx, dir := t.Context(), t.TempDir()
	handle := opened(t, dir)
	place := func(ctx context.Context, m domain.Match) (json.RawMessage, error) {
		if m.Region == "PLACING" {
			<-ctx.Done()
		}
		return []byte(`{"port":7777}`), ctx.Err()
	}
	engine := must(actors.Start(ctx, actors.Options{Rules: must(domain.ParseRules([]byte(fixtureRules))), Store: handle, Place: place}))
	await := func(id string, state domain.TicketState) (match string) {
		for must(engine.Ticket(ctx, id)).State != state {
			time.Sleep(time.Millisecond)
		}
		return must(engine.Ticket(ctx, id)).MatchID
	}
	create := func(queue, region, id string, p domain.Player) {
		p.ID, p.Name, p.LatencyMS, p.Data = id, "Ari", 30, []byte(`[1]`)
		_, _, err := engine.CreateTicket(ctx, domain.TicketRequest{ID: id, Queue: queue, Region: region, Players: []domain.Player{p}, Data: []byte(`"map"`)})
		must(0, err)
	}
	pair := func(fate string, accepts int) (match string) {
		must(0, engine.SetRating(ctx, fate+"0", "duel", domain.Rating{MMR: 1510, Uncertainty: 90, Games: 12}))
		create("duel", fate, fate+"0", domain.Player{PrimaryRole: "mid"})
		create("duel", fate, fate+"1", domain.Player{PrimaryRole: "fill", MMR: new(1490.0)})
		match = await(fate+"0", domain.TicketAccepting)
		for i := range accepts {
			must(engine.Accept(ctx, fmt.Sprint(fate, i), fmt.Sprint(fate, i), match))
		}
		return match
	}
	pair("accepting", 1)
	pair("placing", 2)
	pair("ready", 2)
	await("ready0", domain.TicketMatched)
	pair("finished", 2)
	must(engine.ReportResult(ctx, await("finished0", domain.TicketMatched), domain.Result{Winner: new(0), Leavers: []string{"finished1"}}))
	must(engine.Decline(ctx, "declined0", "declined0", pair("declined", 0)))
	create("brief", "eu", "late", domain.Player{})
	await("late", domain.TicketTimedOut)
	both := domain.TicketRequest{ID: "both", Queues: []string{"pairs", "solo"}, Region: "eu", Players: []domain.Player{{ID: "both"}}}
	_, _, err := engine.CreateTicket(ctx, both)
	must(0, err)
	given := domain.MatchRequest{ID: "given", Queue: "solo", Region: "eu"}
	for _, id := range []string{"finished0", "late"} {
		given.Teams = append(given.Teams, domain.GivenTeam{Players: []domain.GivenPlayer{{Player: domain.Player{ID: id}}}})
	}
	_, _, err = engine.CreateMatch(ctx, given)
	must(0, err)
	for must(engine.Match(ctx, "given")).State != domain.MatchReady {
		time.Sleep(time.Millisecond)
	}
	must(engine.ReportResult(ctx, "given", domain.Result{Scores: []float64{3, 1}}))
	must(0, engine.Close())
	must(0, os.MkdirAll("testdata", 0o755))
	must(0, os.WriteFile(kept+".json", must(json.Marshal(contentsOf(ctx, store.Unwrap(handle)))), 0o644))
	copied := t.TempDir()
	must(0, Backup(ctx, dir, copied))
	must(0, os.WriteFile(kept+".db", must(os.ReadFile(filepath.Join(copied, databaseFile))), 0o644))
}
