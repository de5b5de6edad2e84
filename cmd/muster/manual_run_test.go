//go:build unix && !race

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// TestManualRuns types what each page's console blocks show into one shell, in an empty folder, and wants the answers
// that they show. A block of YAML that starts with a comment such as "# rules.yaml" is saved under that name.
// UPDATE=1 writes the answers that differ into the page.
func TestManualRuns(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../docs/*.md") // fails only on a bad pattern
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(page), "```console") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			checkPage(t, path, string(page))
		})
	}
}

func checkPage(t *testing.T, path, page string) {
	if strings.Contains(page, "$ muster sim") && runtime.GOARCH != "amd64" {
		t.Skip("the page has the figures of a simulation on amd64, and other processors round otherwise")
	}
	steps := stepsOf(page)
	answers := runSteps(t, steps)
	updated := page
	for i, step := range slices.Backward(steps) {
		diff := diffOfAnswers(step.answer, answers[i])
		switch {
		case diff == "":
		case os.Getenv("UPDATE") != "":
			updated = updated[:step.answerAt] + answers[i] + updated[step.answerAt+len(step.answer):]
		default:
			t.Errorf("$ %s-shown +got:\n%s", step.command, diff)
		}
	}
	if updated == page {
		return
	}
	if err := os.WriteFile(path, []byte(updated), 0o666); err != nil {
		t.Fatal(err)
	}
}

// A manualStep is a command of a page, and the answer that the page shows from the offset answerAt on.
type manualStep struct {
	command, answer string
	answerAt        int
}

var (
	savedFile = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	// A command goes on after a line that ends with a backslash, or inside single quotes.
	typedCommand = regexp.MustCompile(`(?m)^\$ ((?:\\\n|'[^']*'|[^'\n])*\n)((?:[^$\n].*\n|\n)*)`)
)

func stepsOf(page string) (steps []manualStep) {
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(page, -1) {
		language, block := page[at[2]:at[3]], page[at[4]:at[5]]
		if name := savedFile.FindStringSubmatch(block); name != nil {
			steps = append(steps, manualStep{command: fmt.Sprintf("cat > %s <<'END'\n%sEND\n", name[1], block)})
		}
		if language != "console" {
			continue
		}
		for _, in := range typedCommand.FindAllStringSubmatchIndex(block, -1) {
			steps = append(steps, manualStep{block[in[2]:in[3]], block[in[4]:in[5]], at[4] + in[4]})
		}
	}
	return steps
}

// runSteps returns what each command printed. The service has a free port in place of the manual's.
func runSteps(t *testing.T, steps []manualStep) []string {
	const separator = "-- end of the answer --\n"
	program(t, "curl")
	program(t, "jq")
	address := spareAddress(t)
	script := ""
	for _, step := range steps {
		script += strings.ReplaceAll(step.command, "localhost:7455", address) + "echo " + separator
	}

	ctx, cancel := context.WithTimeout(t.Context(), 3*serverPatience)
	defer cancel()
	shell := exec.CommandContext(ctx, program(t, "bash"), "-c", "exec 2>&1\n"+script)
	shell.Dir = folderWithDocs(t)
	shell.Env = append(os.Environ(), "MUSTER_LISTEN="+address, "no_proxy=*", "GORACE=atexit_sleep_ms=0")
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) } // with its service
	shell.WaitDelay = serverPatience
	out, err := shell.Output()
	if errors.Is(err, exec.ErrWaitDelay) {
		t.Fatalf("the page leaves its service running (stopping it gave %v)", shell.Cancel())
	}
	answers := strings.Split(strings.ReplaceAll(string(out), address, "localhost:7455"), separator)
	if err != nil || len(answers) != len(steps)+1 {
		t.Fatalf("the shell ended with %v, after:\n%s", err, out)
	}
	return answers
}

func spareAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// folderWithDocs is empty but for the manual's own folder, which has the samples.
func folderWithDocs(t *testing.T) string {
	dir := t.TempDir()
	docs, err := filepath.Abs("../../docs")
	if err == nil {
		err = os.Symlink(docs, filepath.Join(dir, "docs"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
