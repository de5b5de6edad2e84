package region

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// terms are how a region spells requests. They never change, so the roster may compare requests by them.
type terms struct {
	key   store.Key
	queue string
	rules *domain.Queue
}

func (c *Core) terms() terms { return terms{c.setup.Key, c.queueName, c.rules} }

// fit puts a request that was normalised once in these terms.
func (in terms) fit(r domain.TicketRequest) (domain.TicketRequest, error) {
	r.Queue = in.queue
	return in.rules.Renormalise(r)
}

// owns is true of any ticket that lists its queues, since the digest of such a one has their names.
func (in terms) owns(t *store.Ticket) bool {
	return len(t.Queues) > 0 || store.KeyOf(t.Queue, t.Region) == in.key
}

// repeats reports whether a request is the one that made a ticket, however the rules spelled either.
func (in terms) repeats(asked, t *store.Ticket) bool {
	digest := in.digest(asked)
	return in.owns(t) && (digest == t.FirstBody || digest == in.digest(t))
}

// unnamed lets the roster know a request by its body alone.
func (in terms) unnamed(asked *store.Ticket) *roster.Unnamed {
	return &roster.Unnamed{Player: asked.Players[0].ID, SameBody: func(t *store.Ticket) bool {
		named := *asked
		named.ID = t.ID
		digest := in.digest(&named)
		return in.owns(t) && (digest == in.digest(t) || t.LeftQueues != nil && digest == t.FirstBody)
	}}
}

// requestOf returns a ticket's request as its sender gave it: without the ratings that were filled in.
func requestOf(t *store.Ticket) domain.TicketRequest {
	r := t.TicketRequest
	r.AvoidTags = nil
	r.Players = slices.Clone(r.Players)
	for i := range r.Players {
		p := &r.Players[i]
		if t.Standing(i).Rated || p.MMR == nil {
			p.MMR, p.RoleMMR = nil, nil
		}
	}
	return r
}

// digest is the one comparison of requests. It goes by their JSON, whatever its spacing, escapes and order of keys.
// Digests are stored, so these bytes may never change.
func (in terms) digest(t *store.Ticket) string {
	hash := sha256.New()
	for _, r := range in.requestsOf(t) {
		text, _ := json.Marshal(r) // a normalised request has nothing that JSON lacks
		hash.Write(canonical(text))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// requestsOf has one for each of a ticket's queues. Those that it lists are left in their own terms,
// and have no id, so that any of them gets the same digest whatever the ticket was named.
func (in terms) requestsOf(t *store.Ticket) (each []domain.TicketRequest) {
	for _, queue := range t.Queues {
		r := requestOf(t.In(queue))
		r.ID = ""
		each = append(each, r)
	}
	if each != nil {
		return each
	}
	r := requestOf(t)
	if fitted, err := in.fit(r); err == nil {
		r = fitted
	}
	return []domain.TicketRequest{r}
}

// canonical returns valid JSON with one spacing, one way to escape, and its keys in order.
func canonical(text []byte) []byte {
	text, _ = jsontext.AppendFormat(nil, text, jsontext.ReorderRawObjects(true), jsontext.EscapeForHTML(true),
		jsontext.EscapeForJS(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return text
}
