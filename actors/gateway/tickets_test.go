package gateway

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
)

func TestCreatingIsSafeToRepeat(t *testing.T) {
	s := start(t)
	first := s.create(solo("duel", "a", 1500))
	again := parse[ticketView](s.call("POST /v1/tickets", strings.Replace(solo("DUEL", "a", 1500), `"eu"`, `" Eu "`, 1)).want(200).body)
	if diff := cmp.Diff(first, again); diff != "" || first.State != domain.TicketSearching || first.Region != "EU" {
		t.Errorf("%+v, and then: %s", first, diff)
	}
	s.call("POST /v1/tickets", solo("duel", "a", 1501)).refused(409, domain.ErrTicketConflict)
	busy := s.call("POST /v1/tickets", `{"queue":"checked","region":"na","players":[{"id":"pa","latency_ms":1}]}`).refused(409, domain.ErrPlayerBusy)
	if busy.Player != "pa" || busy.Ticket != "a" {
		t.Errorf("the refusal does not say who is busy with what: %+v", busy)
	}
}

func TestLocationLeadsToTheTicketWhateverItsID(t *testing.T) {
	s := start(t)
	for i, id := range []string{"", "a/b", "a b?c#d%", "日本", "...", "//", "events", strings.Repeat("x", 127)} {
		created := s.call("POST /v1/tickets", strings.Replace(solo("duel", id, 200*i), `"id":"",`, "", 1)).want(201)
		location := must(url.Parse(created.header.Get("Location")))
		if got, want := get[ticketView](s, location.String()).ID, parse[ticketView](created.body).ID; got != want || id != "" && got != id || got == "" {
			t.Errorf("%q became %q, and %s has %q", id, want, location, got)
		}
	}
}

func TestABadTicketIsRefusedByField(t *testing.T) {
	s := start(t)
	const good = `{"queue":"ranked","region":"eu","players":[{"id":"p","mmr":1500,"latency_ms":30,"primary_role":"mid"}]}`
	for _, c := range []struct{ old, new, field string }{
		{`"ranked"`, `"rankd"`, "queue"},
		{`"queue":"ranked",`, ``, "queue"},
		{`"region":"eu",`, ``, "region"},
		{`"region"`, `"pings":{},"region"`, "pings"},
		{`"region"`, `"queued_at":"2026-01-01T00:00:00Z","region"`, "queued_at"},
		{`"region"`, `"id":"` + strings.Repeat("x", 129) + `","region"`, "id"},
		{`1500`, `5001`, "players[0].mmr"},
		{`1500`, `"high"`, "players[0].mmr"},
		{`:30`, `:-1`, "players[0].latency_ms"},
		{`"mid"`, `"mdi"`, "players[0].primary_role"},
		{`"mmr"`, `"mrr"`, "players[0].mrr"},
		{good, ``, ""},
		{good, `[]`, ""},
		{good, good + good, ""},
	} {
		if p := s.call("POST /v1/tickets", strings.Replace(good, c.old, c.new, 1)).refused(422, domain.ErrInvalid); p.Field != c.field {
			t.Errorf("%.40s: got %+v, want the field %q", c.new, p, c.field)
		}
	}
	s.create(good)
}

func TestABodyMayHave64KiB(t *testing.T) {
	s := start(t)
	body := solo("duel", "a", 1500)
	body += strings.Repeat(" ", domain.MaxRequestBytes-len(body))
	for _, line := range []string{"POST /v1/tickets", "POST /v1/tickets/a/accept", "POST /v1/matches/m/result", "PUT /v1/players/p/ratings/duel"} {
		s.call(line, body+" ").refused(413, domain.ErrTooLarge)
		chunked := s.request(line, "")
		chunked.Body, chunked.ContentLength = io.NopCloser(strings.NewReader(body+" ")), -1
		s.do(chunked).refused(413, domain.ErrTooLarge)
	}
	s.create(body)
}

func TestAClientThatSendsAllBeforeItReadsGetsItsRefusal(t *testing.T) {
	s := start(t)
	for secret, want := range map[string]int{testKey: 413, "wrong": 401} {
		for _, closes := range []bool{true, false} {
			request := s.as(secret).request("POST /v1/tickets", strings.Repeat(" ", 12<<20))
			request.Close = closes
			connection := must(net.Dial("tcp", request.Host))
			defer connection.Close()
			if err := request.Write(connection); err != nil {
				t.Fatal(err)
			}
			response, err := http.ReadResponse(bufio.NewReader(connection), request)
			if err != nil || response.Body.Close() != nil || response.StatusCode != want {
				t.Errorf("got %v and %v, want %d", response, err, want)
			}
		}
	}
}

func TestAFullServiceRefusesOnlyNewTickets(t *testing.T) {
	s := start(t, func(o *setup) { o.engine.MaxWaiting = 2 })
	s.create(solo("duel", "a", 1000))
	s.create(solo("duel", "b", 2000))
	full := s.call("POST /v1/tickets", solo("duel", "c", 3000))
	if p := full.refused(503, domain.ErrOverloaded); full.header.Get("Retry-After") == "" || !strings.Contains(p.Detail, "2 waiting") {
		t.Errorf("got %v %+v", full.header, p)
	}
	s.call("POST /v1/tickets", solo("duel", "a", 1000)).want(200)
	s.call("DELETE /v1/tickets/a", "").want(200)
	s.create(solo("duel", "c", 3000))
}

func TestCancelling(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 3000))
	for range 2 {
		if got := parse[ticketView](s.call("DELETE /v1/tickets/a", "").want(200).body); got.State != domain.TicketCancelled || got.Reason != domain.ReasonRequested {
			t.Errorf("got %+v", got)
		}
	}
	s.create(strings.Replace(solo("duel", "a", 3000), `"a"`, `"a2"`, 1)) // the player is free
	s.pair("duel", "b", "c", domain.TicketMatched)
	s.call("DELETE /v1/tickets/b", "").refused(409, domain.ErrAlreadyMatched)
}

func TestATimeoutHasAReason(t *testing.T) {
	s := start(t)
	s.create(solo("brief", "a", 1500))
	if got := s.await("a", domain.TicketTimedOut); got.Reason != domain.ReasonTooFewPlayers || got.Detail == "" {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsNotThere(t *testing.T) {
	s := start(t)
	for _, id := range []string{"nobody", "%00%ff", strings.Repeat("x", 500)} {
		for _, line := range []string{
			"GET /v1/tickets/?", "DELETE /v1/tickets/?", "GET /v1/tickets/?/events", "GET /v1/tickets/?/explain", "GET /v1/matches/?", "GET /v1/players/?", "GET /?",
		} {
			s.call(strings.Replace(line, "?", id, 1), "").refused(404, domain.ErrNotFound)
		}
		s.call("POST /v1/tickets/"+id+"/accept", `{"player":"p","match_id":"m"}`).refused(404, domain.ErrNotFound)
		s.call("POST /v1/matches/"+id+"/result", `{"winner":0}`).refused(404, domain.ErrNotFound)
	}
	wrong := s.call("PUT /v1/tickets/a", "")
	if wrong.refused(405, errWrongMethod); wrong.header.Get("Allow") != "GET, DELETE" {
		t.Errorf("Allow is %q", wrong.header.Get("Allow"))
	}
}

func TestListsArePagedAndFiltered(t *testing.T) {
	s := start(t)
	for i := range 5 {
		s.create(solo("duel", fmt.Sprint("s", i), 2000+200*i))
	}
	ready, accepting := s.pair("duel", "a", "b", domain.TicketMatched), s.pair("checked", "c", "d", domain.TicketAccepting)
	for query, want := range map[string]string{
		"": "a b c d s0 s1 s2 s3 s4", "state=searching": "s0 s1 s2 s3 s4", "state=matched&region=Eu": "a b", "queue=CHECKED": "c d", "region=na": "",
	} {
		var ids []string
		for page := (ticketPage{}); page.Tickets == nil || page.Next != ""; {
			page = get[ticketPage](s, "/v1/tickets?limit=2&"+query+"&after="+page.Next)
			for _, ticket := range page.Tickets {
				ids = append(ids, ticket.ID)
			}
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	for query, want := range map[string][]string{"": {ready, accepting}, "state=ready": {ready}, "queue=checked": {accepting}, "limit=1": {ready}, "after=" + ready: {accepting}, "state=aborted": {}} {
		if got := get[matchPage](s, "/v1/matches?"+query).Matches; !slices.EqualFunc(got, want, func(m matchView, id string) bool { return m.ID == id }) {
			t.Errorf("%s: got %+v, want %v", query, got, want)
		}
	}
	for _, query := range []string{"state=lost", "limit=0", "limit=1001", "limit=many", "after=%00"} {
		for _, list := range []string{"tickets", "matches"} {
			if p := s.call("GET /v1/"+list+"?"+query, "").refused(422, domain.ErrInvalid); !strings.HasPrefix(query, p.Field+"=") {
				t.Errorf("%s: got %+v", query, p)
			}
		}
	}
}

// FuzzBodies wants every body to be taken or refused as the client's fault, in the documented shape.
func FuzzBodies(f *testing.F) {
	for _, seed := range []string{
		solo("duel", "x", 1500), `{"queue":"duel","region":"\u0000","data":[1e999,"\ud800"],"players":[{"id":"q","latency_ms":1e3}]}`,
		"{\"queue\":\"duel\",\"region\":\"eu\",\"data\":\"\xff\\n\",\"players\":[{\"id\":\"r\",\"latency_ms\":0}]}",
		`{"player":"pc","match_id":"m"}`, `{"winner":null,"leavers":["pa"]}`, `{"outcome":"void"}`, `{"mmr":1e400}`, `{"mmr":7,"games":-1}`, `null`, strings.Repeat("[", domain.MaxRequestBytes),
	} {
		f.Add(seed)
	}
	s := start(f)
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	s.pair("checked", "c", "d", domain.TicketAccepting)
	f.Fuzz(func(t *testing.T, body string) {
		s.TB = t
		for _, line := range []string{"POST /v1/tickets", "POST /v1/tickets/c/accept", "POST /v1/matches/" + match + "/result", "PUT /v1/players/p/ratings/duel"} {
			request := s.request(line, body)
			request.GetBody = nil // the parsers may take more than the description promises
			if r := s.do(request); r.status >= 500 {
				t.Errorf("%s: %d %s", line, r.status, r.body)
			}
		}
	})
}
