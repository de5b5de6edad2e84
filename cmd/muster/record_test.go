//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/muster/muster/domain"
)

func TestARecordingOutlastsARestartAndReplays(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules).start()
	path := filepath.Join(s.dir, "trace.jsonl")
	out, err := os.Create(path)
	s.check(err)
	defer out.Close()
	read := func() string {
		text, err := os.ReadFile(path)
		s.check(err)
		return string(text)
	}
	recorder := s.command("record", "--url", s.url, "--anonymise", "--after", "0")
	recorder.Stdout = out
	s.check(recorder.Start())

	secretive := `{"id":"hush-t","region":"eu","data":"hush","players":[{"id":"phush-a","name":"hush","data":"hush","mmr":1500,"latency_ms":30}]}`
	ask[domain.Ticket](s, 201, "POST /v1/tickets", secretive)
	cancelled := ask[domain.Ticket](s, 200, "DELETE /v1/tickets/hush-t", "")
	s.eventually("the cancelled ticket is recorded", func() bool { return read() != "" })
	s.kill()
	s.start("--listen", strings.TrimPrefix(s.url, "http://"))
	s.create("duel", "hush-a", 1500)
	s.create("duel", "hush-waiting", 3000)
	s.create("duel", "hush-b", 1500)
	s.eventually("the matched ticket is recorded", func() bool { return strings.Count(read(), "\n") == 2 })
	s.check(recorder.Process.Signal(syscall.SIGINT))
	s.check(recorder.Wait())

	var lines []domain.Arrival
	for text := range strings.Lines(read()) {
		lines = append(lines, domain.Arrival{})
		s.check(json.Unmarshal([]byte(text), &lines[len(lines)-1]))
	}
	if len(lines) != 4 || !lines[0].CancelAt.Equal(cancelled.EndedAt) || lines[0].Players[0].ID != lines[1].Players[0].ID || strings.Contains(read(), "hush") {
		t.Fatalf("got %s", read())
	}
	matches, err := s.command("match", "--rules", "rules.yaml", path).Output()
	if s.check(err); bytes.Count(matches, []byte("\n")) != 1 || !bytes.Contains(matches, []byte(lines[3].Players[0].ID)) {
		t.Errorf("the replay made %s", matches)
	}

	keyless := s.command("record", "--url", s.url)
	keyless.Env = append(keyless.Env, "MUSTER_API_KEY=")
	if said, _ := keyless.CombinedOutput(); keyless.ProcessState.ExitCode() != 2 || !bytes.Contains(said, []byte("MUSTER_READ_KEY")) {
		t.Errorf("without a key it said %s", said)
	}
}
