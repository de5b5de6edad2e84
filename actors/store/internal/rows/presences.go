package rows

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/muster/muster/actors/internal/store"
)

// listedTicket is the condition of the index of those that are [store.Ticket.Shared].
const listedTicket = "queues <> ''"

// listedQueues is [Head.Queues].
func (e *encoder) listedQueues(t *store.Ticket) string {
	if !t.Shared() {
		return ""
	}
	return string(e.encode(t.Queues))
}

// A listing is a ticket's row as far as it says where the ticket searches.
type listing struct {
	queues, region, id string
	revision           int
}

func (l *listing) keys() (keys []store.Key) {
	var queues []string
	_ = json.Unmarshal([]byte(l.queues), &queues) // a damaged list leaves the ticket to the queue in its row
	for _, queue := range queues {
		keys = append(keys, store.KeyOf(queue, l.region))
	}
	return keys
}

func (s *Store) SharedTickets(ctx context.Context, region string) (store.SharedTickets, error) {
	fields := func(l *listing) []any { return []any{&l.queues, &l.region, &l.id, &l.revision} }
	const query = "SELECT queues, region, id, revision FROM tickets WHERE " + listedTicket +
		" AND $1 IN ('', region || '')"
	found, err := Collect(ctx, s, fields, query, region)
	all := store.SharedTickets{}
	for _, l := range found {
		for _, key := range l.keys() {
			all.Add(key, l.id, l.revision)
		}
	}
	return all, err
}

// listedRegions returns the keys of [Store.SharedTickets], some more than once.
func (s *Store) listedRegions(ctx context.Context) (keys []store.Key, err error) {
	fields := func(l *listing) []any { return []any{&l.queues, &l.region} }
	found, err := Collect(ctx, s, fields, "SELECT DISTINCT queues, region FROM tickets WHERE "+listedTicket)
	for _, l := range found {
		keys = append(keys, l.keys()...)
	}
	return keys, err
}

// othersWithoutMemories is [withoutMemories] for each of a ticket's other queues.
func othersWithoutMemories(others []store.Presence) []store.Presence {
	others = slices.Clone(others)
	for i := range others {
		others[i].Standings = withoutMemories(others[i].Standings)
	}
	return others
}
