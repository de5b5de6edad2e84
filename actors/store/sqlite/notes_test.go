package sqlite

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

var regulars = []string{"ari", "bo", "cy", "di", "ed"}

// A profile is all that can be read of one player.
type profile struct {
	Player  *store.Player
	Ratings *store.Ratings
	History []domain.RatingChange
	Matches []string
}

func profilesIn(ctx context.Context, s store.Store) (all []profile) {
	for _, id := range regulars {
		p := profile{Player: must(s.Players(ctx, id))[0], Ratings: must(s.Ratings(ctx, id))[0]}
		p.History = must(s.History(ctx, id))
		for _, m := range must(s.ListMatches(ctx, store.Filter{Player: id})) {
			p.Matches = append(p.Matches, m.ID)
		}
		all = append(all, p)
	}
	return all
}

// randomBatch changes one player of a store, and perhaps seats them, unseats them or erases them.
func randomBatch(ctx context.Context, s store.Store, random *rand.Rand, now time.Time) *store.Batch {
	id := regulars[random.IntN(len(regulars))]
	player := store.Revise(must(s.Players(ctx, id))[0], id, now)
	player.Ticket = []string{"", "t"}[random.IntN(2)]
	b := &store.Batch{At: now, Players: []*store.Player{player}}
	if random.IntN(25) == 0 {
		b.Erasures = []store.Erasure{{Player: id}}
		return b
	}
	rating := store.Rating{Player: id, Pool: "ranked", Origin: store.FirstOrigin, Score: random.Float64()}
	if was := must(s.Ratings(ctx, id))[0].In("ranked"); was != nil {
		rating.Revision = was.Revision
	}
	rating.Revision++
	rating.Cause = &domain.RatingChange{Player: id, Pool: "ranked", At: now, After: rating.Score}
	b.Ratings = []store.Rating{rating}

	next := new(store.Match)
	next.ID, next.Queue, next.Region, next.State = fmt.Sprint("m", random.IntN(30)), "ranked", "EU", domain.MatchReady
	was := must(s.Matches(ctx, next.ID))[0]
	seats := []domain.Seat{{ID: id}}
	if was != nil && random.IntN(10) > 0 {
		others := slices.DeleteFunc(slices.Clone(was.Teams[0].Players), func(s domain.Seat) bool { return s.ID == id })
		seats = append(seats, others...)
	}
	next.Teams = []domain.Team{{Players: seats}}
	b.Changes = []store.Change{next.After(was)}
	return b
}

// A backup has the notes that a crash would leave, some of them partly filed.
func TestReadsAreTheSameHoweverMuchIsFiled(t *testing.T) {
	const seed = 1
	ctx, dir, random := t.Context(), t.TempDir(), rand.New(rand.NewPCG(seed, 0))
	kept, twin := store.Unwrap(opened(t, dir)), store.NewMemory(false)
	board := store.Board{Pool: "ranked", Limit: len(regulars)}
	same := func(step int, got, want any) {
		t.Helper()
		ignored := []cmp.Option{cmpopts.IgnoreFields(store.Player{}, "Replaces"), cmpopts.EquateEmpty()}
		if diff := cmp.Diff(want, got, ignored...); diff != "" {
			t.Fatalf("seed %d, step %d: -want +got:\n%s", seed, step, diff)
		}
	}
	steps := 200
	if testing.Short() {
		steps = 50
	}
	for step := range steps {
		b := randomBatch(ctx, twin, random, time.Unix(int64(1000+step), 0).UTC())
		must(0, twin.Commit(ctx, b))
		must(0, kept.Commit(ctx, b))
		switch random.IntN(20) {
		case 0:
			must(0, kept.Compact(ctx, store.Horizon{}))
		case 1, 2:
			same(step, must(kept.Board(ctx, board)), must(twin.Board(ctx, board)))
		case 3:
			copied := t.TempDir()
			must(0, Backup(ctx, dir, copied))
			same(step, profilesIn(ctx, store.Unwrap(opened(t, copied))), profilesIn(ctx, twin))
		}
		same(step, profilesIn(ctx, kept), profilesIn(ctx, twin))
	}
}

func TestADamagedNoteIsSetAside(t *testing.T) {
	ctx, dir, copied := t.Context(), t.TempDir(), t.TempDir()
	kept := store.Unwrap(opened(t, dir))
	for _, id := range regulars[:3] {
		must(0, kept.Commit(ctx, &store.Batch{Players: []*store.Player{{ID: id, Version: 1, Match: "m"}}}))
	}
	must(0, Backup(ctx, dir, copied))
	alter(copied, `UPDATE notes SET body = substr(body, 1, length(body) - 1) WHERE number = 2`)

	restored := store.Unwrap(opened(t, copied)).(rows.Querier)
	const query = `SELECT id FROM players UNION ALL SELECT source || id FROM damaged
		UNION ALL SELECT number FROM notes ORDER BY 1`
	if got := must(rows.Collect(ctx, restored, rows.Column[string], query)); fmt.Sprint(got) != "[ari cy notes2]" {
		t.Errorf("got %v", got)
	}
}
