// Package sums has the figures that are kept of each hour, and turns them into a report. They are whole numbers
// that are only ever added, so they merge exactly and in any order. It knows no ticket, match or store.
package sums

import (
	"encoding/binary"
	"math"
)

// A Figure is one of the sums. Its number is stored, so a new one goes at the end of its list.
type Figure int

// The plain figures. One whose name ends in Milli is in thousandths.
const (
	Tickets Figure = iota
	Cancelled
	TimedOut
	Found // matches that the search found
	Given
	Aborted
	Players
	WaitMilli
	Primary
	Autofill
	MMRSpreadMilli
	LatencySpreadMilli
	Contests // found matches that had an opponent
	TeamGapMilli
)

// Each bin of the favourite's chance has three figures.
const (
	results Figure = iota
	expectedMilli
	wonMilli
	perChanceBin
)

// The bins follow the plain figures, with room for more of those.
const (
	firstChanceBin Figure = 32
	chanceBins            = 20
	firstWaitBin          = firstChanceBin + chanceBins*perChanceBin
	figures               = firstWaitBin + WaitBins
)

// Sums has a value for each figure. One that takes back an earlier count is negative.
type Sums [figures]int64

// Milli rounds to thousandths.
func Milli(x float64) int64 { return int64(math.Round(1000 * x)) }

// AddWait counts a player's wait n times.
func (s *Sums) AddWait(seconds float64, n int64) {
	s[firstWaitBin+Figure(WaitBin(seconds))] += n
	s[Players] += n
	s[WaitMilli] += n * Milli(seconds)
}

func (s *Sums) waitQuantile(share float64) float64 { return WaitQuantile(s[firstWaitBin:], share) }

// AddResult counts n times a favourite that had a chance, and took a share of first place.
func (s *Sums) AddResult(chance, won float64, n int64) {
	bin := s.chanceBin(int(min(Milli(chance)*chanceBins/1000, chanceBins-1)))
	bin[results] += n
	bin[expectedMilli] += n * Milli(chance)
	bin[wonMilli] += n * Milli(won)
}

func (s *Sums) chanceBin(i int) []int64 {
	return s[firstChanceBin+Figure(i)*perChanceBin:][:perChanceBin]
}

// Packed is sums as they are stored. For each figure that is not zero it has two varints: the
// figure's number, and its value. So two that are put end to end are their sum.
type Packed []byte

// Pack returns nil if all the figures are zero.
func (s *Sums) Pack() (p Packed) {
	for figure, value := range s {
		if value != 0 {
			p = binary.AppendUvarint(p, uint64(figure))
			p = binary.AppendVarint(p, value)
		}
	}
	return p
}

// Add adds packed sums, which must be [Packed.Valid].
func (s *Sums) Add(p Packed) {
	p.read(func(figure Figure, value int64) { s[figure] += value })
}

// Plus returns the sum of two, with each figure once.
func (p Packed) Plus(other Packed) Packed {
	var s Sums
	s.Add(p)
	s.Add(other)
	return s.Pack()
}

// Valid reports whether all of it can be read.
func (p Packed) Valid() bool { return p.read(func(Figure, int64) {}) }

func (p Packed) read(each func(Figure, int64)) (whole bool) {
	for len(p) > 0 {
		figure, n := binary.Uvarint(p)
		if n <= 0 || figure >= uint64(figures) {
			return false
		}
		value, m := binary.Varint(p[n:])
		if m <= 0 {
			return false
		}
		each(Figure(figure), value)
		p = p[n+m:]
	}
	return true
}
