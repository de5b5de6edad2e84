package rows

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A table is one of records, and the query for all of them as [stored].
type table struct{ name, all string }

const withBodies = "SELECT id, head, r.edition, b.body FROM %s r " +
	"LEFT JOIN bodies b ON b.name = r.body_name AND b.edition = r.edition"

var (
	tickets = table{"tickets", fmt.Sprintf(withBodies, "tickets")}
	matches = table{"matches", fmt.Sprintf(withBodies, "matches")}
	players = table{"players", "SELECT id, head, 0, NULL FROM players"}
)

// The conditions by which the indexes find what is live.
const (
	liveTicket = "ended_at = 0 AND holder = ''"
	liveMatch  = "ended_at = 0 AND live = 1"
)

// unendedMatch is the condition of an index of those that are live or running.
const unendedMatch = "ended_at = 0"

// abortedMatch is the condition of an index too, as those may be a few among a week of others.
const abortedMatch = "state = 'aborted'"

// stored is a record as a database has it.
type stored struct {
	id         string
	head, body []byte
	edition    int
}

func (r *stored) fields() []any { return []any{&r.id, &r.head, &r.edition, &r.body} }

// decode reads the head first, since it has the body's fields too, at zero.
func decode[R any](r stored) (*R, error) {
	record := new(R)
	if err := json.Unmarshal(r.head, record); err != nil {
		return nil, err
	} else if r.edition > 0 {
		if err := json.Unmarshal(r.body, record); err != nil {
			return nil, err
		}
	}
	return record, whole(record, r.id)
}

// whole catches what is JSON, but not the record that its row promises.
func whole(record any, id string) error {
	var sound bool
	switch r := record.(type) {
	case *store.Ticket:
		unrated := func(p domain.Player) bool { return p.MMR == nil }
		sound = r.ID == id && r.State != "" && len(r.Players) > 0 && !slices.ContainsFunc(r.Players, unrated)
	case *store.Match:
		sound = r.ID == id && r.State != "" && len(r.Teams) > 0
	case *store.Pool:
		sound = r.Key == id
	case *store.Player:
		sound = r.ID == id
	}
	if !sound {
		return errors.New("it lacks fields that every such record has")
	}
	return nil
}

// decodeAll leaves out the damaged rows, and sets them aside.
func decodeAll[R any](ctx context.Context, s *Store, t table, found []stored, each func(id string, record *R)) {
	var damaged []damage
	for _, row := range found {
		if record, err := decode[R](row); err != nil {
			damaged = append(damaged, damage{t.name, row, err})
		} else {
			each(row.id, record)
		}
	}
	if len(damaged) == 0 {
		return
	}
	if t == tickets {
		_ = s.File(context.WithoutCancel(ctx)) // so that their players are found; if this fails, so does the rest
	}
	setAside(ctx, s, damaged, *s.onDamage.Load())
}

func (s *Store) Tickets(ctx context.Context, ids ...string) ([]*store.Ticket, error) {
	load := func(ids []string) ([]*store.Ticket, error) { return get[store.Ticket](ctx, s, tickets, ids) }
	if s.lone == nil {
		return load(ids)
	}
	return s.lone.live.Tickets(ids, load)
}

func (s *Store) Matches(ctx context.Context, ids ...string) ([]*store.Match, error) {
	load := func(ids []string) ([]*store.Match, error) { return get[store.Match](ctx, s, matches, ids) }
	if s.lone == nil {
		return load(ids)
	}
	return s.lone.live.Matches(ids, load)
}

// Players keeps what the engine reads, since a commit of those players follows.
func (s *Store) Players(ctx context.Context, ids ...string) ([]*store.Player, error) {
	load := func(ids []string) ([]*store.Player, error) { return get[store.Player](ctx, s, players, ids) }
	if s.lone == nil {
		return load(ids)
	}
	return s.lone.live.Players(ids, store.IsOwn(ctx), load)
}

func (s *Store) Erased(ctx context.Context, matches ...string) (map[string][]string, error) {
	erased := map[string][]string{}
	if len(matches) == 0 {
		return erased, nil
	}
	const query = "SELECT match_id, player FROM seats WHERE erased = 1 AND match_id"
	return erased, s.Lookup(ctx, query, matches, func(scan Scan) error {
		var match, player string
		err := scan(&match, &player)
		erased[match] = append(erased[match], player)
		return err
	})
}

func get[R any](ctx context.Context, s *Store, t table, ids []string) ([]*R, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var found []stored
	err := s.Lookup(ctx, t.all+" WHERE id", ids, func(scan Scan) error {
		found = append(found, stored{})
		return scan(found[len(found)-1].fields()...)
	})
	if err == nil && len(found) > 0 && t != players { // a commit leaves that table as it is
		err = s.catchUp(ctx)
	}
	if err != nil {
		return nil, err
	}
	byID := make(map[string]*R, len(found))
	decodeAll(ctx, s, t, found, func(id string, record *R) { byID[id] = record })
	return inOrder(ids, byID), nil
}

func inOrder[R any](ids []string, byID map[string]*R) []*R {
	records := make([]*R, len(ids))
	for i, id := range ids {
		records[i] = byID[id]
	}
	return records
}

func (s *Store) ListTickets(ctx context.Context, f store.Filter) ([]*store.Ticket, error) {
	if f.Player != "" {
		return s.ticketsOfPlayer(ctx, f)
	}
	return list[store.Ticket](ctx, s, tickets, f, liveTicket, liveTicket)
}

func (s *Store) ListMatches(ctx context.Context, f store.Filter) ([]*store.Match, error) {
	return list[store.Match](ctx, s, matches, f, liveMatch, unendedMatch)
}

func (s *Store) ListPlayers(ctx context.Context, after string, limit int) ([]*store.Player, error) {
	if err := s.File(ctx); err != nil {
		return nil, err
	}
	return list[store.Player](ctx, s, players, store.Filter{After: after, Limit: limit}, "", "")
}

// list reads further if it meets damaged rows, so that a short page is always the last.
func list[R any](
	ctx context.Context, s *Store, t table, f store.Filter, live, unended string,
) (records []*R, err error) {
	condition := "TRUE"
	if f.Live {
		condition = live
	} else if f.State == string(domain.MatchAborted) {
		condition = abortedMatch
	} else if slices.Contains(unendedStates, f.State) && f.Player == "" {
		condition, err = s.shortOrAll(ctx, t, f, unended)
		if err != nil {
			return nil, err
		}
	}
	order := orderOf(t, f, condition)
	wanted := f.Limit
	for {
		where, args := selection(t, f, condition)
		if f.Player != "" {
			seats, more := s.seatsOf(f.Player, " AND erased = 0", args)
			where += " AND id IN (" + seats + ")"
			args = more
		}
		where += order
		if f.Limit > 0 {
			where = fmt.Sprintf("%s LIMIT $%d", where, len(args)+1)
			args = append(args, f.Limit)
		}
		if t != players { // so that only the page's own bodies are read
			where = fmt.Sprintf(" WHERE id IN (SELECT id FROM %s%s)%s", t.name, where, order)
		}
		found, err := Collect(ctx, s, (*stored).fields, t.all+where, args...)
		if err != nil {
			return nil, err
		}
		records = nil
		decodeAll(ctx, s, t, found, func(_ string, record *R) { records = append(records, record) })
		if wanted > 0 && len(records) >= wanted {
			return records[:wanted], nil
		}
		if wanted == 0 || len(found) < f.Limit {
			return records, nil
		}
		f.Limit *= 2
	}
}

// unendedStates are those of tickets and matches that have no end time.
var unendedStates = []string{
	string(domain.TicketSearching),
	string(domain.TicketAccepting),
	string(domain.TicketPlacing),
	string(domain.MatchReady),
}

// sortedPages is the most pages of one listing that are each sorted from all that is live.
const sortedPages = 8

// shortOrAll picks the way to list what has not ended. Its index skips all that has, but is not in the
// order of ids: one that is would slow every create. So a long listing goes on along the ids instead.
func (s *Store) shortOrAll(ctx context.Context, t table, f store.Filter, unended string) (string, error) {
	if f.After == "" || f.Limit == 0 {
		return unended, nil
	}
	where, args := selection(t, store.Filter{Key: f.Key, State: f.State}, unended)
	query := fmt.Sprintf("SELECT id FROM %s%s LIMIT 1 OFFSET $%d", t.name, where, len(args)+1)
	if beyond, err := Collect(ctx, s, Column[string], query, append(args, sortedPages*f.Limit)...); len(beyond) == 0 {
		return unended, err
	}
	return "TRUE", nil
}

// orderOf is the clause that orders a list.
func orderOf(t table, f store.Filter, condition string) string {
	switch {
	case !f.Backward:
		return " ORDER BY id"
	case t != matches:
		return " ORDER BY id DESC"
	case condition == abortedMatch: // the sum has the planner sort these few, and not look for them among all
		return " ORDER BY matched_at + 0 DESC, id DESC"
	}
	return " ORDER BY matched_at DESC, id DESC"
}

// hasRegionIndex reports whether an index has the filter's region apart from the others, in the order of its list.
func hasRegionIndex(t table, f store.Filter, condition string) bool {
	if f.Region == "" {
		return false
	}
	return t != matches || f.Backward || condition == liveMatch || condition == unendedMatch
}

// selection builds the clause for a condition and a filter's values, but for its player. Only constants become SQL.
func selection(t table, f store.Filter, condition string) (clause string, args []any) {
	conditions := []string{condition}
	queue := "queue = $%d"
	if !hasRegionIndex(t, f, condition) { // the empty text keeps the planner from sorting a whole queue for each page
		queue = "queue || '' = $%d"
	}
	formed := "matched_at + 0" // likewise for a whole span of time
	past := "id > $%d"
	if f.Backward {
		formed = "matched_at"
		past = "id < $%d"
	}
	if f.Backward && t == matches && f.After != "" {
		args = append(args, Micros(f.AfterFormed))
		past = "(matched_at, id) < ($1, $%d)"
	}
	state := "state = $%d"
	if f.State == string(domain.MatchFinished) { // nearly all are, so only those that pass the index are looked up
		state = "(SELECT state FROM matches own WHERE own.id = matches.id) = $%d"
	}
	where := func(condition string, arg any) {
		args = append(args, arg)
		conditions = append(conditions, fmt.Sprintf(condition, len(args)))
	}
	for _, c := range [][2]string{
		{queue, f.Queue}, {"region = $%d", f.Region}, {state, f.State}, {past, f.After},
	} {
		if c[1] != "" {
			where(c[0], c[1])
		}
	}
	for _, c := range []struct {
		condition string
		at        time.Time
	}{
		{"ended_at = 0 AND ready_at > 0 AND ready_at < $%d", f.ReadyBefore},
		{formed + " >= $%d", f.Since},
		{formed + " < $%d", f.Until},
	} {
		if !c.at.IsZero() {
			where(c.condition, Micros(c.at))
		}
	}
	return " WHERE " + strings.Join(conditions, " AND "), args
}
