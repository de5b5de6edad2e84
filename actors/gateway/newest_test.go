package gateway

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/muster/muster/domain"
)

func TestTheNewestMatchesComeFirstWhateverTheirNames(t *testing.T) {
	s := start(t)
	give := func(id string) {
		const body = `{"id":%q,"queue":"duel","region":"eu","teams":[{"players":[{"id":"x"}]},{"players":[{"id":"y"}]}]}`
		s.call("POST /v1/matches", fmt.Sprintf(body, id)).want(201)
	}
	give("semi~1")
	made := s.pair("duel", "a", "b", domain.TicketMatched)
	give("final")

	var ids []string
	for after := ""; len(ids) == 0 || after != ""; {
		page := get[matchPage](s, "/v1/matches?order=newest&limit=1&after="+url.QueryEscape(after))
		ids = append(ids, page.Matches[0].ID)
		after = page.Next
	}
	if want := []string{"final", made, "semi~1"}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v", ids, want)
	}
	if page := get[matchPage](s, "/v1/matches?order=newest&after=final"); len(page.Matches) != 2 {
		t.Errorf("after a match's id come %+v", page)
	}
	s.call("GET /v1/matches?order=newest&after=unknown", "").refused(422, domain.ErrInvalid)
}
