package region

import (
	"context"
	"maps"
	"slices"

	"github.com/muster/muster/actors/internal/store"
)

// recall gives stored tickets their players' memories of past matches, which only the players' own records keep.
func recall(ctx context.Context, from store.Store, tickets []*store.Ticket) error {
	var ids []string
	for _, t := range tickets {
		for i := range t.Players {
			if t.Standing(i).Past != nil {
				ids = append(ids, t.Players[i].ID)
			}
		}
	}
	players := map[string]*store.Player{}
	for page := range slices.Chunk(ids, loadPage) {
		found, err := byID(ctx, from.Players, page)
		if err != nil {
			return err
		}
		maps.Copy(players, found)
	}
	for n, stored := range tickets {
		if !slices.ContainsFunc(stored.Standings, func(s store.Standing) bool { return s.Past != nil }) {
			continue
		}
		t := *stored
		t.Standings = slices.Clone(t.Standings)
		for i := range t.Standings {
			if p := players[t.Players[i].ID]; p != nil {
				t.Standings[i].Past = p.PastBefore(stored, i)
			}
		}
		tickets[n] = &t
	}
	return nil
}

// readSeated returns the tickets of running matches by their ids, with those memories.
func readSeated(ctx context.Context, from store.Store, ids []string) (map[string]*store.Ticket, error) {
	seated, err := byID(ctx, from.Tickets, ids)
	if err != nil {
		return nil, err
	}
	tickets := slices.Collect(maps.Values(seated))
	if err := recall(ctx, from, tickets); err != nil {
		return nil, err
	}
	for _, t := range tickets {
		seated[t.ID] = t
	}
	return seated, nil
}
