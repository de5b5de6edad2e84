package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/actors/store/sqlite"
)

// TestMain lets tests run this binary as the real muster command.
func TestMain(m *testing.M) {
	// Most tests wait for another process, so more run at once than there are cores, unless -parallel says otherwise.
	_ = flag.Set("test.parallel", strconv.Itoa(max(6, runtime.GOMAXPROCS(0))))
	testscript.Main(m, map[string]func(){"muster": main})
}

func TestScripts(t *testing.T) { runScripts(t, false) }

// runScripts runs the scripts of the harness's commands, or all the others.
func runScripts(t *testing.T, harness bool) {
	t.Parallel()
	docs, err := filepath.Abs("../../docs")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob("testdata/script/*.txtar") // fails only on a bad pattern
	ofHarness := regexp.MustCompile(`^(bench|sim|study|tune)`)
	testscript.Run(t, testscript.Params{
		Files:         slices.DeleteFunc(files, func(file string) bool { return ofHarness.MatchString(filepath.Base(file)) != harness }),
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DOCS", docs)
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or each command would sleep for a second
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// The flags repeat the defaults of the engine and the gateway, so that help can show them.
func TestServeHasTheDefaultsOfAnEmbeddedEngine(t *testing.T) {
	kept, err := sqlite.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer kept.Close()
	engine, err := actors.Start(t.Context(), actors.Options{Store: kept})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	options := []reflect.Value{reflect.ValueOf(engine).Elem().FieldByName("options"), reflect.ValueOf(gateway.New(engine, gateway.Options{})).Elem().FieldByName("options")}
	for _, flag := range serveCommand().Flags {
		value := reflect.ValueOf(flag).Elem().FieldByName("Value")
		named := func(field string) bool { return strings.EqualFold(field, strings.ReplaceAll(flag.Names()[0], "-", "")) }
		if value.CanInt() && value.Int() != 0 && !slices.ContainsFunc(options, func(o reflect.Value) bool {
			option := o.FieldByNameFunc(named)
			return option.IsValid() && option.Int() == value.Int()
		}) {
			t.Errorf("--%s is %v, and no option of that name has the same default", flag.Names()[0], value)
		}
	}
}

func TestASignalHidesNoFailure(t *testing.T) {
	full := errors.New("the disk is full")
	for err, want := range map[error]string{
		context.Canceled: "interrupted", full: "interrupted: the disk is full", errors.Join(context.Canceled, full): "interrupted: context canceled\nthe disk is full",
	} {
		if got := interrupted(err).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// exits CODE COMMAND... runs a command, and wants that exit code from it.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if failure, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// program finds one of a program's names on PATH. Without it a test skips, except in CI.
func program(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("nothing may skip in CI, but %s is not on PATH", names[0])
	}
	t.Skipf("install %s to run this test", names[0])
	return ""
}
