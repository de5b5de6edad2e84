package load

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

func TestTheBooksShowEveryKindOfLoss(t *testing.T) {
	match := func(id string, state domain.MatchState) domain.Match {
		return domain.Match{ID: id, State: state, Teams: []domain.Team{{Players: []domain.Seat{{Ticket: "t"}, {Ticket: "t"}}}}}
	}
	ready, other, aborted := match("m", domain.MatchReady), match("n", domain.MatchFinished), match("o", domain.MatchAborted)
	for _, c := range []struct {
		status  int
		listed  map[string]string
		matches []domain.Match
		fault   string
	}{
		{201, map[string]string{"t": "m"}, []domain.Match{ready, aborted}, ""},
		{201, map[string]string{"t": ""}, nil, ""},
		{503, nil, nil, ""},
		{201, nil, nil, "lost"},
		{201, map[string]string{"t": "m"}, []domain.Match{ready}, "result"},
		{201, map[string]string{"t": "m"}, []domain.Match{ready, other}, "2 matches"},
		{201, map[string]string{"t": "m"}, []domain.Match{other}, "no seat"},
	} {
		b := books{listed: c.listed, seated: map[string]map[string]bool{}, unrated: map[string]bool{}}
		if c.fault == "result" {
			b.unrated["m"] = true
		}
		b.seat(&page{Matches: c.matches})
		if err := b.balance(map[string]int{"t": c.status}); (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestOnlyLoopbackIsDriven(t *testing.T) {
	for url, allowed := range map[string]bool{
		"http://127.0.0.1:7455": true, "https://localhost/": true, "http://[::1]:1": true,
		"http://muster.example": false, "http://127.0.0.1@muster.example": false, "http://192.0.2.1": false, "127.0.0.1:7455": false, "": false,
	} {
		if _, err := newClient(Options{URL: url}); errors.Is(err, domain.ErrInvalid) == allowed {
			t.Errorf("%q: got %v", url, err)
		}
	}
}

func TestOneOfSeveralQueuesMustBeNamed(t *testing.T) {
	rules := domain.Rules{Queues: map[string]*domain.Queue{"casual": domain.DefaultQueue(), "ranked": domain.DefaultQueue()}}
	if _, err := newCrowd(Options{Rules: rules}); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("with no queue: got %v", err)
	}
	if c, err := newCrowd(Options{Rules: rules, Queue: "Ranked"}); err != nil || c.queue != "ranked" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestRates(t *testing.T) {
	var latencies []time.Duration
	for ms := range 101 {
		latencies = append(latencies, time.Duration(100-ms)*time.Millisecond)
	}
	if got, want := rateOf(latencies, 2*time.Second), (rate{101, 50.5, 50, 99, 100}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
