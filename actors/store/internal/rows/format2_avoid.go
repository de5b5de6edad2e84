package rows

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/muster/muster/domain"
)

// rememberAvoidTags has each ticket of format 2 note which of its tags the stored rules keep private, as a new one
// does. Tickets and their events share their bodies, so both keep the list to themselves once the rules change.
func rememberAvoidTags(ctx context.Context, q Querier) error {
	texts, err := Collect(ctx, q, Column[[]byte], "SELECT text FROM rules WHERE version > 0")
	if len(texts) == 0 {
		return err
	}
	rules, err := domain.ParseRules(texts[0])
	hasAvoidTag := func(queue *domain.Queue) bool { return queue.Avoid.Tag != "" }
	if err != nil || !slices.ContainsFunc(slices.Collect(maps.Values(rules.Queues)), hasAvoidTag) {
		return nil //nolint:nilerr // a start reports rules that cannot be read, and may replace them
	}
	query := fmt.Sprintf(`SELECT name, edition, body FROM bodies WHERE (name, edition) > ($1, $2)
		ORDER BY name, edition LIMIT %d`, upgradePage)
	fields := func(b *Body) []any { return []any{&b.Name, &b.Edition, &b.Body} }
	for last := (Body{}); ; {
		page, err := Collect(ctx, q, fields, query, last.Name, last.Edition)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, b := range page {
			if err := rememberAvoidTag(ctx, q, rules, b); err != nil {
				return err
			}
		}
		last = page[len(page)-1]
	}
}

// rememberAvoidTag leaves alone a body that is a match's, is damaged, or has no such list.
func rememberAvoidTag(ctx context.Context, q Querier, rules domain.Rules, b Body) error {
	body := ticketBody{TicketRequest: new(domain.TicketRequest)}
	if json.Unmarshal(b.Body, &body) == nil {
		if _, queue, err := rules.Queue(body.Queue); err == nil {
			queue.RememberAvoidTag(body.TicketRequest)
		}
	}
	if body.AvoidTags == nil {
		return nil
	}
	names, err := json.Marshal(body.AvoidTags)
	if err != nil {
		return err
	}
	noted := slices.Concat([]byte(`{"avoid_tags":`), names, []byte(","), b.Body[1:]) // the rest stays byte for byte
	_, err = q.Exec(ctx, "UPDATE bodies SET body = $1 WHERE name = $2 AND edition = $3", noted, b.Name, b.Edition)
	return err
}
