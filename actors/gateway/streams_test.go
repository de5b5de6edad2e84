package gateway

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/muster/muster/domain"
)

// A stream reads server-sent events.
type stream struct {
	service
	io.Closer
	lines  *bufio.Reader
	schema *huma.Schema
}

// A block is what comes before a blank line. All is empty at the stream's end.
type block struct {
	id, name, comment string
	data              []byte
}

func (s service) stream(path string, headers ...string) stream {
	s.Helper()
	request := s.request("GET "+path, "", headers...)
	response := must(client.Do(request)) //nolint:bodyclose // by the cleanup
	s.Cleanup(func() { response.Body.Close() })
	if response.Header.Get("Content-Type") != "text/event-stream" {
		s.Fatalf("%s: got %s", path, must(io.ReadAll(response.Body)))
	}
	return stream{s, response.Body, bufio.NewReader(response.Body), s.operation(request).Responses["200"].Content["text/event-stream"].Schema}
}

func (s stream) block() (b block) {
	s.Helper()
	for {
		line, err := s.lines.ReadString('\n')
		if err == io.EOF || line == "\n" {
			return b
		} else if err != nil {
			s.Fatal(err)
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			b.id = value
		case "event":
			b.name = value
		case "data":
			b.data = []byte(value)
		case "":
			b.comment = value
		}
	}
}

// next skips comments.
func (s stream) next() block {
	s.Helper()
	b := s.block()
	for b.comment != "" {
		b = s.block()
	}
	if b.data != nil {
		s.fit(s.schema, b.data)
	}
	return b
}

// want reads events with these names, and returns the last. The empty name is the stream's end.
func (s stream) want(names ...string) (last block) {
	s.Helper()
	for _, name := range names {
		if last = s.next(); last.name != name {
			s.Fatalf("got %q %s, want %q", last.name, last.data, name)
		}
	}
	return last
}

func TestATicketsStreamRunsFromItsPresentToItsEnd(t *testing.T) {
	s := start(t)
	s.create(solo("checked", "a", 1500))
	events := s.stream("/v1/tickets/a/events")
	events.want("ticket.searching")
	s.create(solo("checked", "b", 1500))
	match := parse[struct{ Data ticketView }](events.want("ticket.accepting").data).Data.MatchID
	s.call("POST /v1/tickets/a/accept", answerOf("pa", match)).want(200)
	s.call("POST /v1/tickets/b/accept", answerOf("pb", match)).want(200)
	events.want("ticket.accepting", "ticket.matched", "")
	s.stream("/v1/tickets/a/events").want("ticket.matched", "")
}

func TestTheBackendsStreamResumesFromAnyEvent(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "before", 3000))
	live := s.stream("/v1/events")
	if opening := live.block(); opening.id != "1" {
		t.Errorf("the stream opens with %+v, so a client with no event yet could not resume", opening)
	}
	s.call("POST /v1/matches/"+s.pair("duel", "a", "b", domain.TicketMatched)+"/result", `{"winner":0}`).want(200)
	names := []string{"ticket.searching", "ticket.searching", "match.ready", "ticket.matched", "ticket.matched", "match.finished"}
	for i, name := range names {
		b, after := live.want(name), strconv.Itoa(i+1)
		if e := parse[event](b.data); b.id != strconv.Itoa(i+2) || e.ID != uint64(i+2) || e.Type != name || e.At.IsZero() {
			t.Errorf("event %d is %s %s", i+2, b.id, b.data)
		}
		for _, resumed := range []stream{s.stream("/v1/events?after=0", "Last-Event-ID", after), s.stream("/v1/events?after=" + after)} {
			if again := resumed.want(name); string(again.data) != string(b.data) {
				t.Errorf("after %s came %s, want %s", after, again.data, b.data)
			}
		}
	}
}

func TestACursorThatIsNotKeptIsRefused(t *testing.T) {
	s := start(t, func(o *setup) { o.engine.KeepEvents = time.Millisecond })
	s.create(solo("duel", "a", 1500))
	s.eventually("the event is dropped", func() bool {
		oldest, _, err := s.gateway.engine.Cursors(t.Context())
		return must(oldest, err) == 1
	})
	for _, cursor := range []string{"0", "2", "18446744073709551615"} {
		s.call("GET /v1/events", "", "Last-Event-ID", cursor).refused(410, domain.ErrCursorExpired)
	}
	s.call("GET /v1/events?after=-1", "").refused(422, domain.ErrInvalid)
	s.stream("/v1/events?after=1")
}

func TestAWatchSeesOnlyItsNeighbourhood(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "near", 1450))
	s.create(solo("duel", "far", 3000))
	watch := s.stream("/v1/queues/duel/regions/eu/watch?mmr=1550&latency_ms=30")
	see := func(name, id string) {
		t.Helper()
		if got := parse[domain.NeighbourhoodChange](watch.want(name).data).Tickets; len(got) != 1 || got[0].ID != id {
			t.Errorf("the %s has %+v, want %s", name, got, id)
		}
	}
	see("snapshot", "near")
	s.create(solo("duel", "farther", 4000))
	s.create(solo("duel", "new", 1650))
	see("arrival", "new")
	s.call("DELETE /v1/tickets/far", "").want(200)
	s.call("DELETE /v1/tickets/near", "").want(200)
	see("departure", "near")
	s.call("GET /v1/queues/duel/regions/eu/watch?mmr=1", "").refused(422, domain.ErrInvalid)
}

var streamPaths = []string{"/v1/events", "/v1/tickets/a/events", "/v1/queues/duel/regions/eu/watch?mmr=1500&latency_ms=30"}

func TestStreamsBeatAndSayWhyTheyEnd(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 1500))
	var streams []stream
	for _, path := range streamPaths {
		events := s.stream(path)
		for beats := 0; beats < 2; {
			if b := events.block(); b.comment == "heartbeat" {
				beats++
			} else if b.comment+b.name == "" {
				t.Fatalf("%s ended without a heartbeat", path)
			}
		}
		streams = append(streams, events)
	}
	s.shutDown()
	for _, events := range streams {
		if end := parse[streamEnd](events.want("stream.ended").data); end.Data.Code != domain.ErrUnavailable {
			t.Errorf("got %+v", end)
		}
		events.want("")
	}
}

func TestStreamsAreLimited(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.MaxStreams = 1 })
	s.create(solo("duel", "a", 1500))
	for _, path := range streamPaths {
		open := s.stream(path)
		if p := s.call("GET "+path, "").refused(503, domain.ErrOverloaded); !strings.Contains(p.Detail, "1 open streams") {
			t.Errorf("got %+v", p)
		}
		open.Close()
		s.eventually("the stream's place is free", func() bool { return s.gateway.streams.Load() == 0 })
	}
}

func TestAStalledReaderIsDroppedAndHoldsNothingUp(t *testing.T) {
	s := start(t)
	s.stream("/v1/events")
	request := domain.TicketRequest{Queue: "duel", Region: "eu", Data: []byte(strconv.Quote(strings.Repeat("x", 60_000)))}
	sent := 0
	s.eventually("the reader is dropped", func() bool {
		if sent++; sent <= 150 { // with their matches, far more than the sockets hold
			request.Players = []domain.Player{{ID: fmt.Sprint(sent)}}
			_, _, err := s.gateway.engine.CreateTicket(t.Context(), request)
			must(0, err)
		}
		return s.gateway.streams.Load() == 0
	})
	s.pair("checked", "a", "b", domain.TicketAccepting)
}
