package rows

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	"github.com/muster/muster/actors/internal/store"
)

const (
	forgetPage = 500
	// forgetPages is how many pages of players one compaction looks through.
	forgetPages = 200
)

// forgetting is a pass through all players, which takes the erased out of their memories of past matches.
// Nothing leads from a player to all who remember them, and an index for that would cost every match.
type forgetting struct {
	mu     sync.Mutex
	pass   string          // marks its rows of the table erasures
	erased map[string]bool // by digest; nil between passes
	after  string          // the last player so far
}

// forgetErased goes on with a pass, or starts one if anyone has been erased since the last began.
func (s *Store) forgetErased(ctx context.Context) error {
	f := &s.forgetting
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.erased == nil {
		if err := f.begin(ctx, s); err != nil || f.erased == nil {
			return err
		}
	}
	for range forgetPages {
		last, err := s.forgetAfter(ctx, f.after, f.erased)
		switch {
		case errors.Is(err, store.ErrConflict): // the next turn reads that page again
		case err != nil:
			return err
		case last == "":
			if err := s.File(ctx); err != nil { // until then, the rows that remember are still there
				return err
			}
			f.erased = nil
			_, err = s.Exec(ctx, "DELETE FROM erasures WHERE pass = $1", f.pass)
			return err
		default:
			f.after = last
		}
	}
	return nil
}

func (f *forgetting) begin(ctx context.Context, q Querier) error {
	f.pass = rand.Text()
	f.after = ""
	if marked, err := q.Exec(ctx, "UPDATE erasures SET pass = $1", f.pass); err != nil || marked == 0 {
		return err
	}
	digests, err := Collect(ctx, q, Column[string], "SELECT digest FROM erasures WHERE pass = $1", f.pass)
	if err != nil {
		return err
	}
	f.erased = map[string]bool{}
	for _, digest := range digests {
		f.erased[digest] = true
	}
	return nil
}

// forgetAfter does one page of players, and returns the last of them. That is empty if there were none.
func (s *Store) forgetAfter(ctx context.Context, after string, erased map[string]bool) (last string, err error) {
	ctx, cancel := store.Within(ctx)
	defer cancel()
	page, err := Collect(ctx, s, (*stored).fields, players.all+" WHERE id > $1 ORDER BY id LIMIT $2", after, forgetPage)
	if err != nil || len(page) == 0 {
		return "", err
	}
	last = page[len(page)-1].id
	page = slices.DeleteFunc(page, func(row stored) bool { return !bytes.Contains(row.head, []byte(`"recent"`)) })
	isErased := func(player string) bool { return erased[store.Digest(player)] }
	var remembering []string
	decodeAll(ctx, s, players, page, func(id string, p *store.Player) {
		if slices.ContainsFunc(p.Met(), isErased) {
			remembering = append(remembering, id)
		}
	})
	present, err := s.Players(ctx, remembering...) // their rows may be waiting for newer ones to be filed
	if err != nil {
		return "", err
	}
	var b store.Batch
	for _, p := range slices.DeleteFunc(present, func(p *store.Player) bool { return p == nil }) {
		if next := p.Without(isErased); next != nil {
			b.Players = append(b.Players, next)
		}
	}
	if b.Empty() {
		return last, nil
	}
	return last, s.Commit(ctx, &b)
}

// forgetErased2 is for the erasures of format 2, which left no list. Whoever has no record is taken to be erased.
func forgetErased2(ctx context.Context, q Querier) error {
	return eachPage(ctx, q, players, "TRUE", func(page []*store.Player) error {
		gone := map[string]bool{}
		for _, p := range page {
			for _, id := range p.Met() {
				gone[id] = false
			}
		}
		for id := range gone {
			found, err := Collect(ctx, q, Column[string], "SELECT id FROM players WHERE id = $1", id)
			if err != nil {
				return err
			}
			gone[id] = len(found) == 0
		}
		var b store.Batch
		for _, p := range page {
			if next := p.Without(func(player string) bool { return gone[player] }); next != nil {
				b.Players = append(b.Players, next)
			}
		}
		return write(ctx, q, &b)
	})
}

// withoutMemories returns a ticket's standings as they are stored. Whom a
// player has met is kept in their own record alone, where an erasure reaches it.
func withoutMemories(standings []store.Standing) []store.Standing {
	if !slices.ContainsFunc(standings, func(s store.Standing) bool { return s.Past != nil }) {
		return standings
	}
	standings = slices.Clone(standings)
	for i, s := range standings {
		if s.Past != nil {
			past := *s.Past
			past.Recent = nil
			standings[i].Past = &past
		}
	}
	return standings
}
