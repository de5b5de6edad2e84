package rule

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A chooser picks one of the values of a tag that everyone in a match shares.
type chooser struct {
	queue *domain.Queue
	given domain.Constraint
	// weights are by the values' keys.
	weights map[string]float64
}

func newChooser(q *domain.Queue, overlap domain.Constraint) chooser {
	c := chooser{queue: q, given: q.Chooser(overlap), weights: map[string]float64{}}
	for value, weight := range c.given.Weights {
		c.weights[q.TagKey(overlap.Overlap, value)] = weight
	}
	return c
}

// An option is a value that everyone shares.
type option struct {
	key, spelling string
	// places sums where it stands in the players' lists, and repeats counts those who had it lately.
	places, repeats int
	weight          float64
}

// choose returns a value in the first player's spelling, or "" if the players' tags share none.
func (c *chooser) choose(g *Group, tags []*tagged.Tag) string {
	options := c.options(g, tags)
	if len(options) == 0 {
		return ""
	}
	slices.SortFunc(options, func(a, b option) int {
		return cmp.Or(compareClasses(a, b), a.places-b.places, strings.Compare(a.key, b.key))
	})
	best := options[0]
	if c.given.Choose != domain.ChooseRandom {
		return best.spelling
	}
	return c.draw(g, slices.DeleteFunc(options, func(o option) bool { return compareClasses(o, best) != 0 }))
}

// compareClasses puts those without any weight last, and before them those that more players had lately.
func compareClasses(a, b option) int {
	if (a.weight == 0) != (b.weight == 0) {
		return cmp.Compare(b.weight, a.weight)
	}
	return a.repeats - b.repeats
}

func (c *chooser) options(g *Group, tags []*tagged.Tag) (options []option) {
	for i, key := range tags[0].Listed {
		listedBefore := slices.Index(tags[0].Listed, key) < i
		if listedBefore || tagged.Having(tags, tagged.WordOf(key)) < len(tags) {
			continue
		}
		o := option{key: key, spelling: tags[0].Given[i], weight: 1}
		if weight, given := c.weights[key]; given {
			o.weight = weight
		}
		for k, t := range tags {
			o.places += slices.Index(t.Listed, key)
			if c.hadLately(g.Players[k].Player, key) {
				o.repeats++
			}
		}
		options = append(options, o)
	}
	return options
}

func (c *chooser) hadLately(p *ticket.Player, key string) bool {
	tag := c.given.Overlap
	return slices.ContainsFunc(p.Chosen[:min(len(p.Chosen), c.given.AvoidLast)], func(chosen map[string]string) bool {
		return c.queue.TagKey(tag, chosen[tag]) == key
	})
}

// draw picks by weight. It is seeded by the line-up, so that replays repeat.
func (c *chooser) draw(g *Group, options []option) string {
	seed := g.Players[0].Entry.Seq<<32 ^ uint64(tagged.WordOf(c.given.Overlap).Hash)
	random := rand.New(rand.NewPCG(seed, uint64(g.Now)))
	total := 0.0
	for _, o := range options {
		total += o.weight
	}
	if total == 0 {
		return options[random.IntN(len(options))].spelling
	}
	left := total * random.Float64()
	for _, o := range options[1:] {
		left -= o.weight
		if left < 0 {
			return o.spelling
		}
	}
	return options[0].spelling
}
