package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

func TestATraceGivesTheSameBytesHoweverItComes(t *testing.T) {
	t.Parallel()
	stream := population.Stream{Profile: population.Default(), Duration: time.Minute, Traffic: population.Traffic{PerSecond: 110}}
	var lines []string
	for i, a := range stream.Arrivals("ranked", domain.DefaultQueue(), 1) {
		a.QueuedAt = a.QueuedAt.Add(time.Duration(i)) // so that no order is left to the lines
		text, _ := json.Marshal(a)
		lines = append(lines, string(text))
	}
	print := func(in io.Reader) (string, error) {
		var out strings.Builder
		_, err := Printer{Rules: domain.DefaultRules()}.PrintFile(t.Context(), in, &out)
		return out.String(), err
	}
	want, err := print(strings.NewReader(strings.Join(lines, "\n")))
	if err != nil || strings.Count(want, "\n") < 600 {
		t.Fatalf("%d bytes, %v", len(want), err)
	}
	late := strings.Join(slices.Concat(lines[1:], lines[:1]), "\n")
	for name, in := range map[string]io.Reader{"a file": strings.NewReader(late), "a pipe": bytes.NewBufferString(late)} {
		if got, err := print(in); err != nil || got != want {
			t.Errorf("%s whose first ticket comes last: %d bytes, not %d; %v", name, len(got), len(want), err)
		}
	}
	if got, err := print(strings.NewReader(strings.Join(lines, "\n") + "\n{}")); err == nil || got != "" {
		t.Errorf("a bad last line: %d bytes, %v", len(got), err)
	}
}

func TestASpoolKeepsItsOrderPastItsMemory(t *testing.T) {
	var s spool
	defer s.close()
	var want, got bytes.Buffer
	for i := range 12 {
		if i == 10 {
			if err := s.release(&got); err != nil || s.file == nil {
				t.Fatalf("file %v, %v", s.file, err)
			}
		}
		if _, err := io.MultiWriter(&s, &want).Write(bytes.Repeat([]byte{byte(i)}, 1+i%2*spoolMemory/3)); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Error("the bytes differ")
	}
}

func TestACrowdTakenInStepsMeetsAsIfTakenAtOnce(t *testing.T) {
	t.Parallel()
	rules, err := domain.ParseRules([]byte("queues: {duel: {team_size: 1}}"))
	if err != nil {
		t.Fatal(err)
	}
	crowd := population.Stream{Profile: population.Default(), Traffic: population.Traffic{Backlog: 2*stepSize + 500}}.Arrivals("duel", rules.Queues["duel"], 1)
	var tallies [2]Tally
	for i := range tallies {
		engine, err := Start(t.Context(), rules, 1)
		if err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			err = Run(t.Context(), engine, Pages(trace.File[domain.Arrival]{Items: crowd}), func(s Step) error { tallies[0].Add(s.Report); return nil })
		} else {
			var report actors.Report
			report, err = engine.Advance(t.Context(), population.Epoch.Add(time.Hour), crowd)
			tallies[1].Add(report)
		}
		if err = errors.Join(err, engine.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := tallies[0].Summary(), tallies[1].Summary(); got != want || got.Matches < stepSize {
		t.Errorf("in steps: %+v\nat once: %+v", got, want)
	}
}
