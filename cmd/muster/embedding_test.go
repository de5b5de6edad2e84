//go:build !race

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The program in the docs is built as a module of its own.
func TestTheEmbeddingPageRuns(t *testing.T) {
	t.Parallel()
	root, dir := filepath.Dir(strings.TrimSpace(goList(t, "-m", "-f", "{{.GoMod}}"))), t.TempDir()
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	muster := strings.TrimSuffix(module, "/")
	for name, text := range map[string]string{
		"main.go": regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(read("docs/embedding.md"))[1],
		"go.mod":  strings.Replace(read("go.mod"), muster, "backend", 1) + "require " + muster + " v0.0.0\nreplace " + muster + " => `" + root + "`\n",
		"go.sum":  read("go.sum"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(text, "`", `"`)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := exec.CommandContext(t.Context(), "go", "run", ".")
	run.Dir = dir
	if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), "match.ready in EU") {
		t.Errorf("%v\n%s", err, out)
	}
}
