//go:build unix

// Package servertest starts real PostgreSQL and etcd servers on loopback, for
// tests. Without their programs on PATH a test is skipped, or with CI=true fails.
package servertest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// patience is how long a slow machine may take over anything.
const patience = 60 * time.Second

// Need ends a test unless some programs are on PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") == "true" {
			t.Fatalf("%s is not on PATH, and with CI=true nothing is skipped", name)
		} else if err != nil {
			t.Skipf("skipped: this test needs %s on PATH", name)
		}
	}
}

// RunAtOnce lets so many tests run in parallel on fewer cores, since they mostly wait.
// Call it from TestMain; -parallel overrides it.
func RunAtOnce(tests int) {
	_ = flag.Set("test.parallel", strconv.Itoa(max(tests, runtime.GOMAXPROCS(0)))) // it takes any number
}

// FreeAddress returns an address on loopback that nothing listens on. Its port
// is below those of outgoing connections, so it stays free while a server restarts.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 12000+rand.IntN(20000))); err == nil {
			defer l.Close()
			return l.Addr().String()
		}
	}
	t.Fatal("found no free port")
	return ""
}

// Await polls until a condition holds, and fails the test if it does not in a minute.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A Process is a program that ends with its test. If that fails, it shows the end of its log.
type Process struct {
	command *exec.Cmd
	log     string
	exited  chan struct{}
}

// Start runs a command. The signal is the one that ends it at once.
func Start(t testing.TB, command *exec.Cmd, end syscall.Signal) *Process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	p := &Process{command, log.Name(), make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = command.Wait() // Stop gives the exit code
	}()
	t.Cleanup(func() {
		p.Stop(end)
		if t.Failed() {
			text := p.Log()
			tail := text[max(0, len(text)-1500):]
			t.Logf("the log of %s, process %d, ends:\n%s", filepath.Base(command.Path), command.Process.Pid, tail)
		}
	})
	return p
}

// Signal signals the process, if it has not ended.
func (p *Process) Signal(s syscall.Signal) { _ = p.command.Process.Signal(s) }

// Stop signals the process, and returns its exit code.
func (p *Process) Stop(s syscall.Signal) int {
	p.Signal(s)
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.Signal(syscall.SIGKILL)
		<-p.exited
	}
	return p.command.ProcessState.ExitCode()
}

// Log returns what the process has written.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.log) // at worst it is empty
	return string(text)
}
