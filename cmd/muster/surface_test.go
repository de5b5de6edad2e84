//go:build !race

package main

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// surfaceFile lists everything that a release has promised, a line each. Lines are only ever added or loosened.
const surfaceFile = "../../.ci/surface.txt"

// A surface is a set of such lines. Each is written so that any incompatible change alters one.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)] = true }

func (s surface) String() string { return strings.Join(slices.Sorted(maps.Keys(s)), "\n") + "\n" }

var requirement = regexp.MustCompile(`^(.* requires )\[(.*)\](.*)$`)

// keeps reports whether a promise holds. A request may come to require less.
func (s surface) keeps(promise string) bool {
	was := requirement.FindStringSubmatch(promise)
	if s[promise] || was == nil {
		return s[promise]
	}
	for line := range s {
		if is := requirement.FindStringSubmatch(line); is != nil && is[1] == was[1] && is[3] == was[3] {
			return !slices.ContainsFunc(strings.Fields(is[2]), func(field string) bool { return !slices.Contains(strings.Fields(was[2]), field) })
		}
	}
	return false
}

func TestARequestMayComeToRequireLessButNotMore(t *testing.T) {
	now := surface{"schema Player requires [id mmr]": true}
	for promise, kept := range map[string]bool{
		"schema Player requires [id mmr]": true, "schema Player requires [id latency_ms mmr]": true,
		"schema Player requires [id]": false, "schema Player requires [id name]": false, "schema Seat requires [id mmr]": false,
	} {
		if now.keeps(promise) != kept {
			t.Errorf("%s: want kept to be %v", promise, kept)
		}
	}
}

func TestThePublicSurfaceOnlyGrows(t *testing.T) {
	api := readGoAPI(t)
	due := surface{}
	due.addGo(api, readManual(t, api, "../..").has)
	due.addHarness(t, api)
	due.addHTTP(t)
	due.addCommands("muster", newApp().Commands)
	// A name stays promised though a later manual no longer shows it.
	exists := maps.Clone(due)
	exists.addGo(api, func(types.Object) bool { return true })

	recorded, err := os.ReadFile(surfaceFile)
	if err != nil {
		t.Fatal(err)
	}
	promised, added := maps.Clone(due), maps.Clone(due)
	for line := range strings.Lines(string(recorded)) {
		line = strings.TrimSpace(line)
		if !exists.keeps(line) {
			t.Errorf("incompatible change; this was promised: %s", line)
		}
		if exists[line] {
			promised[line] = true
		}
		delete(added, line)
	}
	if len(added) == 0 || t.Failed() {
		return
	}
	if os.Getenv("UPDATE") == "" {
		t.Fatalf("these are new; if they are to be kept for good, record them with UPDATE=1:\n%s", added)
	}
	if err := os.WriteFile(surfaceFile, []byte(promised.String()), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyTheGoNamesOfTheManualArePromised(t *testing.T) {
	api := readGoAPI(t)
	promised := surface{}
	promised.addGo(api, readManual(t, api, "../..").has)
	for name, want := range map[string]bool{
		"actors/store/postgres.Open":  true, // shown with its package
		"actors.Unsubscribe":          true, // shown without
		"actors.Engine.ReplaceResult": true,
		"domain.Event.Type":           true, // used by the program
		"domain.Seat.JoinedAt":        true, // exposed by a match
		"domain.ErrStaleRules":        true, // a constant of an exposed type
		"actors/gateway.Listen":       false,
		"domain.Queue.ResolvedPlayer": false, // a method of an exposed type
		"domain/search.Entry":         false, // only in the architecture
		"shards.Queue":                false,
	} {
		if got := strings.Contains(promised.String(), "go "+name+" "); got != want {
			t.Errorf("%s: promised is %v, want %v", name, got, want)
		}
	}
}

func (s surface) addCommands(path string, commands []*cli.Command) {
	for _, c := range commands {
		s.add("command %s %s", path, c.Name)
		s.addCommands(path+" "+c.Name, c.Subcommands)
		for _, flag := range c.Flags {
			doc := flag.(cli.DocGenerationFlag)
			s.add("%s", strings.TrimSpace(fmt.Sprintf("command %s %s --%s %T %s", path, c.Name, flag.Names()[0], flag, strings.Join(doc.GetEnvVars(), " "))))
		}
	}
}
