//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

const (
	serverKey = "key-that-must-stay-secret"
	// serverPatience bounds every wait, generously, so that a slow machine passes.
	serverPatience = time.Minute
	// duelRules match two players of one MMR at the next tick, and others never.
	duelRules = "queues:\n  duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, mmr_window: {start: 50, per_second: 0, max: 50}}\n"
)

// A server is a real muster serve process, with its rules, store and log in one folder.
type server struct {
	*testing.T
	dir, url string
	env      []string
	process  *exec.Cmd
	client   *http.Client
}

func newServer(t *testing.T, rules string) *server {
	s := &server{T: t, dir: t.TempDir(), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}, Timeout: serverPatience}}
	s.write("rules.yaml", rules)
	return s
}

func (s *server) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *server) write(name, text string) {
	s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func (s *server) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), "muster", args...)
	command.Dir = s.dir
	command.Env = append(os.Environ(), "MUSTER_API_KEY="+serverKey, "MUSTER_PLACEMENT_SECRET=whsec_c2VjcmV0", "MUSTER_LISTEN=127.0.0.1:0", "MUSTER_RULES=rules.yaml")
	command.Env = append(command.Env, s.env...)
	return command
}

// start returns once the process serves. Its log goes through a pipe, which no limit on files touches.
func (s *server) start(flags ...string) *server {
	s.Helper()
	log, err := os.Create(filepath.Join(s.dir, "log"))
	s.check(err)
	process := s.command(append([]string{"serve"}, flags...)...)
	process.Stderr, s.process = io.MultiWriter(log), process
	s.check(process.Start())
	s.Cleanup(func() { _, _ = process.Wait(), log.Close() }) // the test's context has killed it
	s.url = s.awaitLog(`"url":"([^"]+)"`)[1]
	return s
}

func (s *server) kill() {
	s.check(s.process.Process.Kill())
	_ = s.process.Wait() // says only that it was killed
}

func (s *server) log() string {
	text, _ := os.ReadFile(filepath.Join(s.dir, "log"))
	return string(text)
}

func (s *server) awaitLog(pattern string) (found []string) {
	s.Helper()
	wanted := regexp.MustCompile(pattern)
	s.eventually("the log has "+pattern, func() bool {
		found = wanted.FindStringSubmatch(s.log())
		return found != nil
	})
	return found
}

func (s *server) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(serverPatience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("it never came true that %s; the log has:\n%s", what, s.log())
		}
	}
}

// open takes a line such as "GET /healthz".
func (s *server) open(line, body string) (*http.Response, error) {
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+serverKey)
	return s.client.Do(request)
}

// call returns the status 0 if no whole answer came.
func (s *server) call(line, body string) (status int, answer []byte) {
	response, err := s.open(line, body)
	if err == nil {
		defer response.Body.Close()
		if answer, err = io.ReadAll(response.Body); err == nil {
			return response.StatusCode, answer
		}
	}
	return 0, []byte(err.Error())
}

// ask wants a status, and decodes the answer.
func ask[T any](s *server, status int, line, body string) (value T) {
	s.Helper()
	got, answer := s.call(line, body)
	if got != status {
		s.Fatalf("%s: got %d %s, want %d", line, got, bytes.TrimSpace(answer), status)
	}
	s.check(json.Unmarshal(answer, &value))
	return value
}

// soloTicket is the body of a ticket whose player is "p" and the ticket's id.
func soloTicket(queue, id string, mmr int) string {
	return fmt.Sprintf(`{"id":%q,"queue":%q,"region":"eu","players":[{"id":%q,"mmr":%d,"latency_ms":30}]}`, id, queue, "p"+id, mmr)
}

func (s *server) create(queue, id string, mmr int) domain.Ticket {
	s.Helper()
	return ask[domain.Ticket](s, 201, "POST /v1/tickets", soloTicket(queue, id, mmr))
}

func (s *server) ticket(id string) domain.Ticket {
	s.Helper()
	return ask[domain.Ticket](s, 200, "GET /v1/tickets/"+id, "")
}

func (s *server) await(id string, state domain.TicketState) (t domain.Ticket) {
	s.Helper()
	s.eventually("ticket "+id+" is "+string(state), func() bool {
		t = s.ticket(id)
		return t.State == state
	})
	return t
}

// wantMatchable wants a ticket to be searching with its wait kept, and to match a newcomer.
func (s *server) wantMatchable(t domain.Ticket) {
	s.Helper()
	s.create(t.Queue, t.ID+"-rival", int(*t.Players[0].MMR))
	if got := s.await(t.ID, domain.TicketMatched); !got.QueuedAt.Equal(t.QueuedAt) {
		s.Errorf("%+v became %+v", t, got)
	}
}
