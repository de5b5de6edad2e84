package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A site is a running muster that serves the dashboard.
type site struct {
	t       *testing.T
	command *exec.Cmd
	output  *bufio.Scanner // standard output and error together
	address string         // host and port
	// home is its working, home and temporary directory.
	home string
}

func startSite(t *testing.T, apiKey string, args ...string) *site {
	t.Helper()
	ctx, kill := context.WithTimeout(context.Background(), 5*time.Minute)
	s := &site{t: t, command: exec.CommandContext(ctx, "muster", args...), home: t.TempDir()}
	s.command.Dir, s.command.Env = s.home, append(os.Environ(), "HOME="+s.home, "TMPDIR="+s.home, "MUSTER_API_KEY="+apiKey)
	output, err := s.command.StdoutPipe()
	if s.command.Stderr = s.command.Stdout; err == nil {
		err = s.command.Start()
	}
	t.Cleanup(func() {
		kill()
		_ = s.command.Wait() // it was killed, or stop has judged it
	})
	if err != nil {
		t.Fatal(err)
	}
	s.output = bufio.NewScanner(io.TeeReader(output, t.Output()))
	s.address = s.prints(`http://([0-9.:]+)`)[1]
	return s
}

// prints waits for a line, and returns its submatches.
func (s *site) prints(pattern string) []string {
	s.t.Helper()
	for line := regexp.MustCompile(pattern); s.output.Scan(); {
		if found := line.FindStringSubmatch(s.output.Text()); found != nil {
			return found
		}
	}
	s.t.Fatalf("muster ended without printing %s", pattern)
	return nil
}

// stop presses Ctrl-C, and wants a clean exit.
func (s *site) stop() {
	s.t.Helper()
	if err := s.command.Process.Signal(os.Interrupt); err != nil {
		s.t.Fatal(err)
	}
	for s.output.Scan() {
	}
	if err := s.command.Wait(); err != nil {
		s.t.Fatalf("after Ctrl-C: %v", err)
	}
}

func TestTheDemoMakesMatchesAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	s := startSite(t, "", "demo", "--listen", "127.0.0.1:0")
	s.prints(`\d+ waiting, [1-9]\d* matches a minute`)

	second := exec.Command("muster", "demo", "--listen", s.address)
	if said, _ := second.CombinedOutput(); second.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "add --listen") {
		t.Errorf("on a taken port: exit code %d and %q, want 1 and advice", second.ProcessState.ExitCode(), said)
	}

	s.stop()
	if left, err := os.ReadDir(s.home); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v (%v)", left, err)
	}
}
