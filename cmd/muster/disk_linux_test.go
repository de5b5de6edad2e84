package main

import (
	"net/http"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

// limitFiles stands in for a full disk: the server can write nothing past this size in any file.
func (s *server) limitFiles(size uint64) {
	var limit unix.Rlimit
	s.check(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_FSIZE, nil, &limit))
	limit.Cur = min(size, limit.Max)
	s.check(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func TestServeOutlastsAFullDisk(t *testing.T) {
	s := newServer(t, duelRules).start()
	queued := s.create("duel", "first", 3000)
	s.limitFiles(1 << 20)
	var acknowledged []string
	s.eventually("the disk is full", func() bool {
		id := strconv.Itoa(len(acknowledged))
		status, answer := s.call("POST /v1/tickets", soloTicket("duel", id, 1500))
		if status == http.StatusCreated {
			acknowledged = append(acknowledged, id)
		} else if status != http.StatusServiceUnavailable {
			t.Fatalf("got %d %s", status, answer)
		}
		return status != http.StatusCreated
	})
	type problem struct{ Code string }
	ask[problem](s, 503, "GET /readyz", "")
	ask[problem](s, 200, "GET /healthz", "")
	if p := ask[problem](s, 503, "POST /v1/tickets", soloTicket("duel", "refused", 1500)); p.Code != "overloaded" {
		t.Errorf("got %+v", p)
	}
	s.ticket("first") // reads go on

	s.limitFiles(unix.RLIM_INFINITY)
	s.eventually("it is ready again", func() bool {
		status, _ := s.call("GET /readyz", "")
		return status == http.StatusOK
	})
	s.wantMatchable(queued)
	s.kill()
	s.start()
	for _, id := range acknowledged {
		s.ticket(id)
	}
	ask[problem](s, 404, "GET /v1/tickets/refused", "")
}
