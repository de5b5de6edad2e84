package sums

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMergedWaitsGiveQuantilesWithinTheirBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		waits := rapid.SliceOfN(rapid.Float64Range(0, 86400), 1, 200).Draw(t, "waits")
		var merged Sums
		for some := range slices.Chunk(waits, 7) {
			var part Sums
			for _, wait := range some {
				part.AddWait(wait, 1)
			}
			merged.Add(part.Pack())
		}
		slices.Sort(waits)
		for _, share := range []float64{0.5, 0.9, 0.99} {
			want := waits[int(math.Ceil(share*float64(len(waits))))-1]
			if want < shortestWaitS {
				want = 0
			}
			if got := merged.waitQuantile(share); math.Abs(got-want) > 0.022*want {
				t.Errorf("quantile %v is %v, want %v", share, got, want)
			}
		}
	})
}

// Stores have these bytes, so no figure may change its number.
func TestThePackedFormIsFixed(t *testing.T) {
	s := Sums{Tickets: 3, TeamGapMilli: -1}
	s.AddWait(0.05, 1)
	s.AddResult(1, 0.5, 1)
	want := Packed{0, 6, 6, 2, 7, 100, 13, 1, 89, 2, 90, 0xd0, 0x0f, 91, 0xe8, 0x07, 93, 2}
	if got := s.Pack(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzPacked(f *testing.F) {
	for _, seed := range [][]byte{nil, {0, 6, 0, 5}, {0}, {0xff, 0x7f, 2}, {1, 0x80}} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, p []byte) {
		if !Packed(p).Valid() {
			return
		}
		var read, again Sums
		read.Add(p)
		again.Add(read.Pack())
		if read != again || !read.Pack().Valid() {
			t.Errorf("%v does not come back", p)
		}
	})
}

func FuzzParts(f *testing.F) {
	whole := PackParts([]Part{{Key{HourOf(time.Now()), "duel", "KR", 300}, Packed{0, 6}}, {}})
	for end := range len(whole) + 1 {
		f.Add(whole[:end])
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		parts, valid := ReadParts(packed)
		if !valid {
			return
		}
		if again, _ := ReadParts(PackParts(parts)); !reflect.DeepEqual(again, parts) {
			t.Errorf("%v came back as %v", parts, again)
		}
	})
}
