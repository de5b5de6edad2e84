package search_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

// This is the whole of a rule that Muster does not have. A default for the tag "weight" stands in for its key.
func init() {
	rule.Register(func(q *domain.Queue, _ *shape.Shape) []rule.Rule {
		if _, wanted := q.Tags["weight"]; !wanted {
			return nil
		}
		terms := rule.Terms{Name: "payload", About: "limits what the players weigh together", UntilS: 600}
		return []rule.Rule{&payload{terms, tagged.NameOf("weight")}}
	})
}

// payload bounds the sum of a number over the match.
type payload struct {
	rule.Terms
	tag tagged.Name
}

func (r *payload) Breach(g *rule.Group) float64 {
	const most, onePlayer = 100, 25
	sum := 0.0
	for _, t := range g.Tags(r.tag) {
		sum += t.Number
	}
	return math.Max(0, sum-most) / onePlayer
}

func TestANewRuleNeedsNothingButItself(t *testing.T) {
	t.Parallel()
	const keys = paidUp + "team_size: 2, tags: {weight: 0}"
	weighing := func(p *pool, weights ...int) (last *ticket) {
		for _, weight := range weights {
			last = p.add(with(player(1500), `"tags": {"weight": %d}`, weight))
		}
		return last
	}
	total := func(seats []seat) (sum float64) {
		for _, s := range seats {
			sum += *s.who().Tags["weight"].Number
		}
		return sum
	}
	t.Run("the search keeps it", func(t *testing.T) {
		p := newPool(t, keys)
		weighing(p, 45, 40, 44, 43, 10, 42, 20, 41, 30)
		if matches := p.wait(2 * time.Second); len(matches) != 1 || total(matches[0].everyone()) != 100 {
			t.Errorf("got %v, want the one match that weighs 100", matches)
		}
	})
	t.Run("anchors sleep under it, and wake when it ends", func(t *testing.T) {
		p := newPool(t, keys)
		p.asleep = map[*search.Entry]search.Sleeper{}
		weighing(p, 60, 60, 60, 60)
		p.wait(time.Second)
		if len(p.asleep) != 4 {
			t.Errorf("%d of the 4 are asleep", len(p.asleep))
		}
		if m := p.only(t); m.at.Sub(epoch) != 10*time.Minute {
			t.Errorf("got %v, want it at 10m", m)
		}
	})
	t.Run("a match starts short under it", func(t *testing.T) {
		p := newPool(t, keys+", min_team_size: {steps: {0s: 2, 5s: 1}}")
		weighing(p, 30, 30, 30, 30)
		if matches := p.wait(5 * time.Second); len(matches) != 1 || len(matches[0].Seats) != 3 {
			t.Errorf("got %v, want a match of three", matches)
		}
	})
	t.Run("joiners keep it", func(t *testing.T) {
		p := newPool(t, keys)
		leaver := weighing(p, 25, 25, 25, 25)
		offer := p.offer(p.only(t).without(func(s seat) bool { return s.ticket == leaver }))
		light := weighing(p, 40, 26, 25)
		if joiners := slices.Concat(p.joiners(offer)[0]...); len(joiners) != 1 || joiners[0].ticket != light {
			t.Errorf("got joiners of %v", total(joiners))
		}
	})
	t.Run("explain names it", func(t *testing.T) {
		p := newPool(t, keys)
		last := weighing(p, 30, 30, 30, 30)
		p.wait(10 * time.Second)
		const sentence = "limits what the players weigh together (payload). It eases in 590 seconds."
		if e := p.explain(last); e.Reason != domain.ReasonBlockedByRule || !strings.HasSuffix(e.Summary, sentence) {
			t.Errorf("got %s: %s", e.Reason, e.Summary)
		}
	})
}
