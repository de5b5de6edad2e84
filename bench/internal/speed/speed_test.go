package speed

import "testing"

func TestMedians(t *testing.T) {
	for runs, want := range map[int]float64{1: 9, 2: 5, 3: 4, 4: 3} {
		values := []float64{9, 1, 4, 2}
		got, err := Plan{Runs: runs}.medians("", func() (next float64, _ error) {
			next, values = values[0], values[1:]
			return next, nil
		})
		if err != nil || got[0] != want {
			t.Errorf("of %d runs: got %v, %v, want %v", runs, got, err, want)
		}
	}
}
