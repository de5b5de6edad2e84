package main

import "testing"

func TestAServiceSpendsLittleMemoryOnCollectingLess(t *testing.T) {
	for liveMB, want := range map[uint64]int{0: 400, 5: 400, 64: 400, 128: 200, 256: 100, 4096: 100} {
		if got := serviceGarbage(liveMB << 20); got != want {
			t.Errorf("with %d MB live it allows %d%% of garbage, want %d%%", liveMB, got, want)
		}
	}
}
