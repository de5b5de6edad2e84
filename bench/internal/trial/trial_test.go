package trial

import (
	"context"
	"errors"
	"reflect"
	"testing"
)

func TestGridKeepsOrderAndCountsSteps(t *testing.T) {
	var told []int
	got, err := Grid(t.Context(), "sums", func(_ string, done, _ int) { told = append(told, done) }, []uint64{10, 20}, 5, 2,
		func(_ context.Context, setting, seed uint64) (uint64, error) { return setting + seed, nil })
	if err != nil || !reflect.DeepEqual(got, [][]uint64{{15, 16}, {25, 26}}) || !reflect.DeepEqual(told, []int{0, 1, 2, 3, 4}) {
		t.Errorf("results %v, progress %v, error %v", got, told, err)
	}
}

func TestGridReturnsAFailure(t *testing.T) {
	broken := errors.New("broken")
	_, err := Grid(t.Context(), "", nil, []int{1}, 0, 50, func(context.Context, int, uint64) (int, error) { return 0, broken })
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
