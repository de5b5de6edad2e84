package live

import (
	"slices"
	"testing"

	"github.com/muster/muster/actors/internal/store"
)

// held lists those of some players whom a state gives without loading them.
func held(s *State, ids ...string) []string {
	_, _ = s.Players(slices.Clone(ids), false, func(missing []string) ([]*store.Player, error) {
		ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(missing, id) })
		return make([]*store.Player, len(missing)), nil
	})
	return ids
}

func TestAReleaseKeepsClaimsAndLaterCommits(t *testing.T) {
	s := New()
	s.Apply(Commit{Number: 1, Players: []*store.Player{{ID: "queued", Ticket: "t"}, {ID: "filed", Match: "m"}}})
	s.Apply(Commit{Number: 2, Players: []*store.Player{{ID: "unfiled", Match: "m"}, {ID: "deleted"}}})
	s.Release(1)
	got := held(s, "queued", "filed", "unfiled", "deleted")
	if !slices.Equal(got, []string{"queued", "unfiled", "deleted"}) {
		t.Errorf("it holds %v", got)
	}
}

func TestASlowLoadNeverHidesACommit(t *testing.T) {
	for _, released := range []bool{false, true} {
		s, newer := New(), &store.Player{ID: "ari", Version: 2, Match: "m"}
		_, _ = s.Players([]string{"ari"}, true, func([]string) ([]*store.Player, error) {
			s.Apply(Commit{Number: 1, Players: []*store.Player{newer}})
			if released {
				s.Release(1)
			}
			return []*store.Player{{ID: "ari", Version: 1}}, nil
		})
		got, _ := s.Players([]string{"ari"}, false, func([]string) ([]*store.Player, error) {
			return []*store.Player{newer}, nil
		})
		if got[0].Version != newer.Version {
			t.Errorf("released %v: got version %d", released, got[0].Version)
		}
	}
}
