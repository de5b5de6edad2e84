// Package board reads a pool's leaderboard from a store in pages, and ranks it. It writes nothing.
package board

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Board is the ratings of one pool that pass some filters. Unless it is ByID, their scores must be its ladder's.
type Board struct {
	Store       store.Store
	Pool        string
	Ladder      ladder.Ladder
	MinGames    int
	ActiveSince time.Time
	// ByID is in the order of ids, and has no ranks.
	ByID bool
}

// A point is one in the order of a whole board.
type point struct {
	store.Mark
	// Behind is set in the provisional part of a board that has one.
	Behind bool `json:"b,omitempty"`
}

func (p point) ties(other point) bool { return p.Behind == other.Behind && p.Score == other.Score }

// A Cursor is a row of a board, after which a page can start. It has what ranks that page without a count.
type Cursor struct {
	point
	Rank int `json:"r,omitempty"`
	// Tied counts the rows before it that share its rank.
	Tied int `json:"t,omitempty"`
}

// ParseCursor reads the next of a page of some order.
func ParseCursor(next string, byID bool) (c *Cursor, ok bool) {
	text, err := base64.RawURLEncoding.DecodeString(next)
	if err != nil || json.Unmarshal(text, &c) != nil || c == nil {
		return nil, false
	}
	return c, domain.CheckID("after", c.Player) == nil && byID == (c.Rank == 0)
}

func (c Cursor) String() string {
	text, _ := json.Marshal(c) // a score is finite
	return base64.RawURLEncoding.EncodeToString(text)
}

// then returns the cursor of the row that follows. That of the zero cursor is the board's first.
func (c Cursor) then(p point) Cursor {
	if c.Rank > 0 && c.ties(p) {
		return Cursor{p, c.Rank, c.Tied + 1}
	}
	return Cursor{point: p, Rank: c.Rank + c.Tied + 1}
}

// A Page is some rows of a board. Next is empty on the last.
type Page struct {
	Ratings []domain.PlayerRating
	Next    string
}

// After returns the page after a cursor, or with none the first.
func (b *Board) After(ctx context.Context, from *Cursor, limit int) (Page, error) {
	var past *point
	var before Cursor
	if from != nil {
		past = &from.point
		before = *from
	}
	found, err := b.walk(ctx, past, false, limit+1)
	if err != nil || len(found) == 0 {
		return Page{Ratings: []domain.PlayerRating{}}, err
	}
	return b.page(found, before.then(b.pointOf(&found[0])), limit), nil
}

// Around returns the page that has a rating in its middle, as far as the ends of the board allow.
func (b *Board) Around(ctx context.Context, own *store.Rating, limit int) (Page, error) {
	middle := b.pointOf(own)
	below, err := b.walk(ctx, &middle, false, limit+1)
	if err != nil {
		return Page{}, err
	}
	above, err := b.walk(ctx, &middle, true, max(limit/2, limit-1-len(below)))
	if err != nil {
		return Page{}, err
	}
	slices.Reverse(above)
	// A result between these reads can show a player a second time.
	seen := map[string]bool{own.Player: true}
	again := func(r store.Rating) bool {
		was := seen[r.Player]
		seen[r.Player] = true
		return was
	}
	found := slices.Concat(slices.DeleteFunc(above, again), []store.Rating{*own}, slices.DeleteFunc(below, again))
	first, err := b.locate(ctx, b.pointOf(&found[0]))
	return b.page(found, first, limit), err
}

// page ranks some rows on from the first one's cursor. Any past the limit say that there is a next page.
func (b *Board) page(found []store.Rating, at Cursor, limit int) Page {
	p := Page{Ratings: make([]domain.PlayerRating, min(limit, len(found)))}
	for i := range p.Ratings {
		if i > 0 {
			at = at.then(b.pointOf(&found[i]))
		}
		if b.ByID {
			at = Cursor{point: at.point}
		}
		p.Ratings[i] = domain.PlayerRating{ID: found[i].Player, Rank: at.Rank, Rating: b.Ladder.Show(found[i].Rating)}
	}
	if len(found) > limit {
		p.Next = at.String()
	}
	return p
}

// parted reports whether the provisional players have a part to themselves.
func (b *Board) parted() bool { return !b.ByID && b.Ladder.ProvisionalLast() }

func (b *Board) pointOf(r *store.Rating) point {
	return point{r.Mark(), b.parted() && ladder.Provisional(r.Rating, b.Ladder.PlacementGames)}
}

// part selects all of the first part or of the second.
func (b *Board) part(behind bool) store.Board {
	part := store.Board{Pool: b.Pool, MinGames: b.MinGames, ActiveSince: b.ActiveSince, ByPlayer: b.ByID}
	if b.parted() {
		part.Part = store.PlacedPart
		part.PlacementGames = b.Ladder.PlacementGames
		if behind {
			part.Part = store.ProvisionalPart
		}
	}
	return part
}

// walk returns the rows that come after a point or before it, the nearest first. With none it starts at the top.
func (b *Board) walk(ctx context.Context, past *point, backward bool, limit int) ([]store.Rating, error) {
	behind := past != nil && past.Behind
	part := b.part(behind)
	part.Backward, part.Limit = backward, limit
	if past != nil {
		part.Past = &past.Mark
	}
	found, err := b.Store.Board(ctx, part)
	otherPartFollows := b.parted() && behind == backward
	if err != nil || len(found) == limit || !otherPartFollows {
		return found, err
	}
	part = b.part(!behind)
	part.Backward, part.Limit = backward, limit-len(found)
	more, err := b.Store.Board(ctx, part)
	// A result between the two reads may have placed one of them.
	more = slices.DeleteFunc(more, func(r store.Rating) bool {
		return slices.ContainsFunc(found, func(earlier store.Rating) bool { return earlier.Player == r.Player })
	})
	return append(found, more...), err
}

// locate counts the rows before a point.
func (b *Board) locate(ctx context.Context, p point) (Cursor, error) {
	placed := 0
	if p.Behind {
		var err error
		placed, err = b.Store.Count(ctx, b.part(false))
		if err != nil {
			return Cursor{}, err
		}
	}
	part := b.part(p.Behind)
	part.Backward = true
	part.Past = &store.Mark{Score: p.Score}
	better, err := b.Store.Count(ctx, part)
	if err != nil {
		return Cursor{}, err
	}
	part.Tied = true
	part.Past = &p.Mark
	tied, err := b.Store.Count(ctx, part)
	return Cursor{p, placed + better + 1, tied}, err
}
