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

func (in terms) owns(t *store.Ticket) bool { return store.KeyOf(t.Queue, t.Region) == in.key }

// repeats reports whether a request is the one that made a ticket, however the rules spelled either.
func (in terms) repeats(r domain.TicketRequest, t *store.Ticket) bool {
	digest := in.digest(r)
	return in.owns(t) && (digest == t.FirstBody || digest == in.digest(requestOf(t)))
}

// unnamed lets the roster know a request by its body alone.
func (in terms) unnamed(r domain.TicketRequest) *roster.Unnamed {
	return &roster.Unnamed{Player: r.Players[0].ID, SameBody: func(t *store.Ticket) bool {
		named := r
		named.ID = t.ID
		return in.owns(t) && in.digest(named) == in.digest(requestOf(t))
	}}
}

// requestOf returns a ticket's request without the ratings that were filled in.
func requestOf(t *store.Ticket) domain.TicketRequest {
	r := t.TicketRequest
	r.Players = slices.Clone(r.Players)
	for i := range r.Players {
		if t.Standing(i).Rated {
			r.Players[i].MMR = nil
		}
	}
	return r
}

// digest is the one comparison of requests. It goes by their JSON, whatever its spacing, escapes and order of keys.
func (in terms) digest(r domain.TicketRequest) string {
	r.AvoidTags = nil // its sender did not give them
	r.Players = slices.Clone(r.Players)
	for i := range r.Players {
		if r.Players[i].MMR == nil {
			r.Players[i].RoleMMR = nil
		}
	}
	if fitted, err := in.fit(r); err == nil {
		r = fitted
	}
	// A normalised request has nothing that JSON lacks. Digests are stored, so these bytes may never change.
	text, _ := json.Marshal(r)
	return fmt.Sprintf("%x", sha256.Sum256(canonical(text)))
}

// canonical returns valid JSON with one spacing, one way to escape, and its keys in order.
func canonical(text []byte) []byte {
	text, _ = jsontext.AppendFormat(nil, text, jsontext.ReorderRawObjects(true), jsontext.EscapeForHTML(true),
		jsontext.EscapeForJS(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return text
}
