package tagged

import (
	"math"
	"math/bits"
	"slices"
)

// Rounding is more than the error of any measure.
const Rounding = 1e-6

// A Counter takes the measures that count values. It is scratch memory, for one goroutine.
type Counter struct {
	cells  []cell // an open-addressed table, since a map costs several times as much
	counts []int
}

type cell struct {
	word  *Word
	count int
}

func (c *Counter) reset(words int) {
	size := 2 << bits.Len(uint(words))
	c.cells = slices.Grow(c.cells[:0], size)[:size]
	clear(c.cells)
}

// add counts a word, and returns how often it has been.
func (c *Counter) add(word *Word) int {
	mask := uint32(len(c.cells) - 1)
	at := word.Hash & mask
	for c.cells[at].word != nil && *c.cells[at].word != *word {
		at = (at + 1) & mask
	}
	c.cells[at].word = word
	c.cells[at].count++
	return c.cells[at].count
}

// Strays counts the tags that differ from the commonest.
func (c *Counter) Strays(tags []*Tag) int {
	if !slices.ContainsFunc(tags, func(t *Tag) bool { return t.Key != tags[0].Key }) {
		return 0
	}
	c.reset(len(tags))
	most := 0
	for _, t := range tags {
		most = max(most, c.add(&t.Key))
	}
	return len(tags) - most
}

// Repeats counts the tags whose value has come so many times already.
func (c *Counter) Repeats(tags []*Tag, allowed int) (repeats int) {
	c.reset(len(tags))
	for _, t := range tags {
		if c.add(&t.Key) > allowed {
			repeats++
		}
	}
	return repeats
}

// Commonest counts the tags that have one of so many commonest values.
func (c *Counter) Commonest(tags []*Tag, values int) (count int) {
	c.reset(len(tags))
	// For each count, so many values have reached it.
	c.counts = append(c.counts[:0], make([]int, len(tags)+1)...)
	for _, t := range tags {
		c.counts[c.add(&t.Key)]++
	}
	for _, reached := range c.counts {
		count += min(reached, values)
	}
	return count
}

// Unshared counts the values that the tags lack of sharing so many: for each of the commonest, those without it.
func (c *Counter) Unshared(tags []*Tag, wanted int) int {
	if shares(tags, wanted) {
		return 0
	}
	c.reset(CountValues(tags))
	// For each count, so many values have reached it.
	c.counts = append(c.counts[:0], make([]int, len(tags)+1)...)
	for _, t := range tags {
		for i := range t.Values.Words {
			c.counts[c.add(&t.Values.Words[i])]++
		}
	}
	lacking := 0
	for _, values := range c.counts[1:] {
		lacking += max(0, wanted-values)
	}
	return lacking
}

// CountValues adds up the lengths of the tags' lists.
func CountValues(tags []*Tag) (values int) {
	for _, t := range tags {
		values += len(t.Values.Words)
	}
	return values
}

func shares(tags []*Tag, wanted int) bool {
	for _, value := range tags[0].Values.Words {
		if wanted > 0 && Having(tags[1:], value) == len(tags)-1 {
			wanted--
		}
	}
	return wanted <= 0
}

// Having counts the tags that have a value.
func Having(tags []*Tag, value Word) (count int) {
	for _, t := range tags {
		if t.Values.Has(value) {
			count++
		}
	}
	return count
}

// Miscount is by how many a count misses its bounds, even if all the room that is left goes to mend it.
func Miscount(count, room, least int, most float64) float64 {
	return max(float64(least-count-room), float64(count)-math.Floor(most+Rounding), 0)
}

// AppendNumbers appends those of some tags.
func AppendNumbers(numbers []float64, tags []*Tag) []float64 {
	for _, t := range tags {
		numbers = append(numbers, t.Number)
	}
	return numbers
}

// Scatter is 0 if the highest of some numbers less the lowest is within a width. Otherwise it
// grows with how many of them lie outside that width around their mean, and with how far.
func Scatter(numbers []float64, width float64) (scatter float64) {
	low, high, sum := math.Inf(1), math.Inf(-1), 0.0
	for _, x := range numbers {
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
		sum += x
	}
	if high-low <= width+Rounding {
		return 0
	}
	mean := sum / float64(len(numbers))
	for _, x := range numbers {
		if outside := math.Abs(x-mean) - width/2; outside > 0 {
			scatter += math.Sqrt(outside / (1 + width))
		}
	}
	return max(scatter, Rounding)
}
