package population

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/muster/muster/domain"
)

// A lottery draws names by weight.
type lottery struct {
	names   []string
	weights []float64
}

func newLottery(shares map[string]float64) lottery {
	l := lottery{names: slices.Sorted(maps.Keys(shares))}
	for _, name := range l.names {
		l.weights = append(l.weights, shares[name])
	}
	return l
}

func roleLottery(shares map[string]float64, q *domain.Queue) lottery {
	if len(shares) == 0 || len(q.RoleNames()) == 0 {
		shares = map[string]float64{}
		for _, team := range q.Shape() {
			for _, role := range team.Roles {
				shares[role]++
			}
		}
	}
	return newLottery(shares)
}

// draw returns a name other than except, or "" if there is none.
func (l lottery) draw(random *rand.Rand, except string) string {
	if i := weighted(random, l.weights, slices.Index(l.names, except)); i >= 0 {
		return l.names[i]
	}
	return ""
}

// drawSome returns so many different names, or all that have any weight.
func (l lottery) drawSome(random *rand.Rand, n int) (names []string) {
	for weights := slices.Clone(l.weights); len(names) < n; {
		i := weighted(random, weights, -1)
		if i < 0 {
			break
		}
		names = append(names, l.names[i])
		weights[i] = 0
	}
	return names
}

// weighted draws an index other than except, or -1 if none has any weight.
func weighted(random *rand.Rand, weights []float64, except int) int {
	total := 0.0
	drawn := -1
	for i, weight := range weights {
		if i != except {
			total += weight
		}
	}
	left := total * random.Float64()
	for i := 0; i < len(weights) && left >= 0; i++ {
		if i != except && weights[i] > 0 {
			drawn = i
			left -= weights[i]
		}
	}
	return drawn
}
