//go:build unix

package main

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/muster/muster/domain"
)

// wantExit runs another muster in the server's folder.
func (s *server) wantExit(code int, says string, args ...string) {
	s.Helper()
	command := s.command(args...)
	if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != code || !strings.Contains(string(out), says) {
		s.Errorf("%v: got %v and %s, want %d and %q", args, command.ProcessState, out, code, says)
	}
}

func TestServeRefusesWhatItCannotUse(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules).start()
	s.wantExit(1, "another process", "serve")
	s.wantExit(1, "is taken", "serve", "--data", "other", "--listen", strings.TrimPrefix(s.url, "http://"))
	s.wantExit(2, "--max-waiting", "serve", "--max-waiting", "0")
	s.wantExit(2, "--log-format", "serve", "--log-format", "xml")
	s.wantExit(2, "--tls-key", "serve", "--tls-cert", "rules.yaml")
	s.wantExit(2, "--placement-url", "serve", "--placement-url", "nowhere")
	s.wantMatchable(s.create("duel", "a", 1500))
}

func TestServeShutsDownGracefully(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules).start()
	queued := s.create("duel", "a", 1500)
	stream, err := s.open("GET /v1/tickets/a/events", "")
	s.check(err)
	defer stream.Body.Close()
	s.check(s.process.Process.Signal(syscall.SIGTERM))
	if text, err := io.ReadAll(stream.Body); err != nil || !strings.Contains(string(text), "event: stream.ended") {
		t.Errorf("the stream ended with %v after %s", err, text)
	}
	s.check(s.process.Wait())
	for line := range strings.Lines(s.log()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, serverKey) {
			t.Errorf("the log has %s", line)
		}
	}
	s.start().wantMatchable(queued)
}

func TestServeReloadsItsRules(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules+"  old: {team_size: 2}\n").start()
	kept, wide := s.create("duel", "kept", 3000), s.create("duel", "wide", 1000)
	s.create("duel", "wider", 1200)
	s.create("old", "gone", 1500)

	s.write("rules.yaml", "queues:\n  duel: {team_sise: 1}\n")
	s.check(s.process.Process.Signal(syscall.SIGHUP))
	s.awaitLog("keeping the old rules.*line 2.*team_size")
	s.create("old", "gone-too", 1500)

	s.write("rules.yaml", strings.ReplaceAll(duelRules, "50", "300"))
	s.check(s.process.Process.Signal(syscall.SIGHUP))
	s.awaitLog("reloaded the rules")
	if got := s.await("gone", domain.TicketCancelled); got.Reason != domain.ReasonQueueRemoved {
		t.Errorf("got %+v", got)
	}
	if got := s.await("wide", domain.TicketMatched); !got.QueuedAt.Equal(wide.QueuedAt) {
		t.Errorf("%+v became %+v", wide, got)
	}
	ask[domain.Error](s, 422, "POST /v1/tickets", soloTicket("old", "late", 1500))
	s.wantMatchable(kept)
}

func TestServeSpeaksTLS(t *testing.T) {
	t.Parallel()
	lender := httptest.NewUnstartedServer(nil) // of a certificate for loopback, and a client that trusts it
	lender.EnableHTTP2 = true
	lender.StartTLS()
	defer lender.Close()
	s := newServer(t, duelRules)
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	s.check(err)
	s.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	s.client = lender.Client()
	queued := s.start("--tls-cert", "cert.pem", "--tls-key", "key.pem").create("duel", "a", 1500)
	stream, err := s.open("GET /v1/tickets/a/events", "")
	s.check(err)
	defer stream.Body.Close()
	s.wantMatchable(queued)
	if text, err := io.ReadAll(stream.Body); err != nil || stream.TLS == nil || stream.ProtoMajor != 2 || !strings.Contains(string(text), "ticket.matched") {
		t.Errorf("%s gave %v after %s", stream.Proto, err, text)
	}
}

func TestBackupCopiesARunningStore(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules).start()
	queued := s.create("duel", "a", 3000)
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; ; i++ {
			select {
			case <-done:
				return
			default:
			}
			if status, answer := s.call("POST /v1/tickets", soloTicket("duel", strconv.Itoa(i), 1500)); status != http.StatusCreated {
				t.Errorf("during the backup: %d %s", status, answer)
			}
		}
	}()
	s.wantExit(0, "copied", "backup", "copy")
	close(done)
	<-stopped
	s.wantExit(2, "has a store already", "backup", "copy")
	s.wantExit(2, "there is no store", "backup", "--data", "nothing", "second")
	s.kill()
	s.start("--data", "copy").wantMatchable(queued)
}

func TestBenchLoadSkipsTheReadyCheckOfItsOwnService(t *testing.T) {
	s := newServer(t, "queues: {duel: {team_size: 1, tick: 10ms, patience: 1ms, ready_check: 1m}}")
	out, err := s.command("bench", "load", "--json", "--rules", "rules.yaml", "--results",
		"--duration", "1s", "--connections", "2", "--fresh-players").Output()
	s.check(err)
	var report struct {
		Tickets struct{ States map[string]int }
	}
	s.check(json.Unmarshal(out, &report))
	if states := report.Tickets.States; states["matched"] == 0 || states["accepting"] > 0 {
		t.Errorf("got %s", out)
	}
}

func TestBenchLoadAccountsForEveryTicket(t *testing.T) {
	s := newServer(t, duelRules).start("--max-waiting", "50")
	for _, flags := range [][]string{{}, {"--url", s.url}} {
		out, err := s.command(append([]string{"bench", "load", "--json", "--rules", "rules.yaml", "--duration", "400ms", "--connections", "8", "--players", "2000"}, flags...)...).Output()
		s.check(err)
		var report struct {
			Healthz, Created struct{ Requests int }
			Tickets          struct{ States map[string]int }
		}
		s.check(json.Unmarshal(out, &report))
		if n := report.Created.Requests; n == 0 || report.Healthz.Requests == 0 || report.Tickets.States["searching"]+report.Tickets.States["matched"] != n {
			t.Errorf("%v: got %s", flags, out)
		}
	}
	s.wantExit(0, "Every ticket is accounted for", "bench", "load", "--duration", "10ms", "--fresh-players")
	s.wantExit(2, "loopback", "bench", "load", "--url", "nowhere")
	s.wantExit(2, "duration", "bench", "load", "--url", s.url, "--duration", "1h")
}
