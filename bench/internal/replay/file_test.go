package replay

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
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
