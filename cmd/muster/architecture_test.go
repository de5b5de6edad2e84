//go:build !race

package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/muster/muster/"

func goList(t *testing.T, args ...string) string {
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	return string(out)
}

func TestImportsRunOneWay(t *testing.T) {
	layers := []string{"domain", "shards", "actors", "bench", "cmd"}
	layerOf := func(path string) int {
		folder, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, folder)
	}
	for line := range strings.Lines(goList(t, "-f", "{{.ImportPath}} {{join .Imports \" \"}}", module+"...")) {
		paths := strings.Fields(line)
		layer := layerOf(paths[0])
		if layer < 0 {
			t.Errorf("%s is outside the five folders", paths[0])
		}
		for _, imported := range paths[1:] {
			upward := strings.HasPrefix(imported, module) && layerOf(imported) > layer
			impure := layer < layerOf("actors") && (imported == "os" || strings.HasPrefix(imported, "net") || strings.Contains(imported, "protoactor"))
			if upward || impure || layer < layerOf("cmd") && strings.Contains(imported, "urfave/cli") {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

func TestAnEmbedderLinksNoEdges(t *testing.T) {
	linked := goList(t, "-deps", module+"actors")
	for _, edge := range []string{"sqlite", "pgx", "etcd", "huma", "google.golang.org/grpc", "gonum", "urfave"} {
		if strings.Contains(linked, edge) {
			t.Errorf("package actors links %s", edge)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := newApp().Commands; len(commands) > 0; commands = append(commands[1:], commands[0].Subcommands...) {
		if c := commands[0]; len(c.Subcommands) == 0 && !strings.Contains(c.Description, "Example") {
			t.Errorf("the help of %s has no example", c.Name)
		}
	}
}
