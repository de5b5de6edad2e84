//go:build !race

package simulator

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A bug is a condition that is put into a copy of the real code, where it holds only if its bug is the one asked for.
type bug struct {
	name, file string
	// The one place that reads was reads now in the copy, where BUG stands for that condition.
	was, now string
	breaks   Invariant
}

var bugs = []bug{
	{
		"the store ignores fences", "store/memory_commit.go",
		"o == nil || o.epoch != f.Epoch {", "!BUG && (o == nil || o.epoch != f.Epoch) {", inStep,
	},
	{
		"a cancel is answered and not stored", "region/cancel.go",
		"	case t.forming == nil:\n", "	case BUG:\n	case t.forming == nil:\n", kept,
	},
	{
		"the store ignores the versions of players", "store/memory_commit.go",
		"	for _, p := range b.Players {\n		var version", "	for _, p := range b.Players {\n		if BUG {\n			break\n		}\n		var version", oneMatch,
	},
	{
		"a queue takes a ticket that another has", "roster/take.go",
		"(v Verdict) {\n", "(v Verdict) {\n	for i := 0; BUG && i < len(p.Tickets); i++ {\n		p.Tickets[i] = new(*p.Tickets[i])\n" +
			"		p.Tickets[i].Revision = l.tickets[p.Tickets[i].ID].Revision\n	}\n", oneMatch,
	},
	{
		"news that is lost stays so", "region/recheck.go",
		"	if m.Stored != nil {\n", "	if m.Stored != nil && !BUG {\n", inStep,
	},
	{
		"a repeated result is rated again", "rater/result.go",
		"	case finished && m.Result.Equal(", "	case finished && BUG:\n	case finished && m.Result.Equal(", countsOnce,
	},
	{
		"a correction leaves the old result's changes", "rater/moves.go",
		"		s.without = g.undo(&s, participant, earlier)\n		s.undone = true\n",
		"		if !BUG {\n			s.without = g.undo(&s, participant, earlier)\n			s.undone = true\n		}\n", countsOnce,
	},
	{
		"a replaced result has no event", "rater/result.go",
		"	change.Updated = was.Result != nil\n", "	change.Updated = was.Result != nil\n	change.Quiet = BUG && change.Updated\n", noGap,
	},
	{
		"a ticket never times out", "region/tick.go",
		"	if len(late) == 0 {\n", "	if len(late) == 0 || BUG {\n", drains,
	},
	{
		"a leaver may join their match again", "region/reseat.go",
		"			o.Barred = append(o.Barred, seat.ID)\n", "			if !BUG {\n				o.Barred = append(o.Barred, seat.ID)\n			}\n", oneSeat,
	},
	{
		"a newcomer borrows the ticket's wait", "region/party.go",
		"stayed >= 0 {\n", "BUG {\n			next.Standings[i].Since = was.QueuedAt\n		} else if stayed >= 0 {\n", keepsWait,
	},
	{
		"a repeat with no id is queued once the first has matched", "roster/repeat.go",
		"	if t == nil || now.Sub(", "	if BUG || t == nil || now.Sub(", repeatable,
	},
	{
		"every early cancel is free", "roster/cooldown.go",
		"	return p == nil || now.Sub(", "	return BUG || p == nil || now.Sub(", cooledDown,
	},
	{
		"a dodge earns no cooldown", "roster/running.go",
		"	v := p.WhileReady.judge(l, c)\n", "	if BUG {\n		p.Offences = nil\n	}\n	v := p.WhileReady.judge(l, c)\n", cooledDown,
	},
}

// TestPlantedBugsAreCaught builds this package's tests once more, over copies of the files that have the bugs.
func TestPlantedBugsAreCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out the second build")
	}
	t.Parallel()
	dir := t.TempDir()
	binary := filepath.Join(dir, "planted.exe")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", plant(t, dir), "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("the planted bugs do not build: %v\n%s", err, out)
	}
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			hunt(t, binary, b)
		})
	}
}

func TestTheAdviceAfterAFailurePrintsTheRun(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short leaves out the second build")
	}
	out, err := exec.Command("go", append([]string{"test", "-vet=off", "."}, repeating(1)...)...).CombinedOutput()
	if err != nil || strings.Count(string(out), "the faults stop") != 1 {
		t.Errorf("%v after %.1000s", err, out)
	}
}

// hunt runs seeds until one breaks the invariant that the bug is meant to. Others may break first.
func hunt(t *testing.T, binary string, b bug) {
	run := exec.Command(binary, "-test.run=^TestFaults$", "-test.v", "-survey", "-faults=300000")
	run.Env = append(os.Environ(), "PLANTED="+b.name, "GOMAXPROCS=1")
	out, err := run.StdoutPipe()
	must(t, err)
	must(t, run.Start())
	defer func() { _, _ = run.Process.Kill(), run.Wait() }() // it has said all that is wanted
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), fmt.Sprintf("%q is broken", b.breaks)) {
			t.Log(strings.TrimSpace(lines.Text()))
			return
		}
	}
	t.Errorf("no seed broke %q", b.breaks)
}

// plant writes the copies, and returns the file that lays them over the real ones.
func plant(t *testing.T, dir string) string {
	texts := map[string]string{}
	for _, b := range bugs {
		path, err := filepath.Abs(filepath.Join("..", b.file))
		must(t, err)
		if texts[path] == "" {
			text, err := os.ReadFile(path)
			must(t, err)
			texts[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
		if n := strings.Count(texts[path], b.was); n != 1 {
			t.Fatalf("%q can no longer be planted: %s has %q %d times", b.name, b.file, b.was, n)
		}
		texts[path] = strings.Replace(texts[path], b.was, strings.ReplaceAll(b.now, "BUG", fmt.Sprintf("(planted == %q)", b.name)), 1)
		folder := filepath.Dir(path)
		texts[filepath.Join(folder, "planted.go")] = fmt.Sprintf("package %s\n\nimport \"os\"\n\nvar planted = os.Getenv(\"PLANTED\")\n", filepath.Base(folder))
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range texts {
		overlay.Replace[path] = filepath.Join(dir, fmt.Sprint(len(overlay.Replace), ".go"))
		must(t, os.WriteFile(overlay.Replace[path], []byte(text), 0o600))
	}
	text, err := json.Marshal(overlay)
	must(t, err)
	path := filepath.Join(dir, "overlay.json")
	must(t, os.WriteFile(path, text, 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
