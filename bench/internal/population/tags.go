package population

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/muster/muster/domain"
)

// A Tag says how one of the players' tags is drawn: from Values, or without any as a normally distributed whole number.
type Tag struct {
	Values map[string]float64 `yaml:"values"`
	// Lengths makes it a list, and has the share of lists with one value, with two, and so on.
	Lengths   []float64 `yaml:"lengths"`
	Mean      float64   `yaml:"mean"`
	Deviation float64   `yaml:"deviation"`
	// Shared gives friends their leader's, among arrivals.
	Shared bool `yaml:"shared"`
	// RequirePct is how many players require everyone in their match to have one of their own values.
	RequirePct float64 `yaml:"require_pct"`
}

// Avoidance says how lists of ids to avoid are drawn.
type Avoidance struct {
	PlayersPct float64 `yaml:"players_pct"` // who have a list
	IDs        int     `yaml:"ids"`         // on each
	// Among is how many players they are drawn from: those who come just before and after.
	Among int `yaml:"among"`
}

// makeUpTags draws up each tag that a constraint needs and the profile lacks, and returns their names.
func (p *Profile) makeUpTags(q *domain.Queue) []string {
	needs := map[string][]domain.Constraint{}
	for _, c := range q.Constraints {
		_, name := c.Kind()
		if _, given := p.Tags[name]; !given && name != "" {
			needs[name] = append(needs[name], c)
		}
	}
	tags := map[string]Tag{}
	maps.Copy(tags, p.Tags)
	uses := usesOf(q)
	for name, constraints := range needs {
		tags[name] = withStrings(tagFor(name, constraints, q), uses[name])
	}
	for name, use := range uses {
		if _, drawn := tags[name]; !drawn {
			tags[name], needs[name] = tagForUse(use, q), nil
		}
	}
	if len(tags) > 0 {
		p.Tags = tags
	}
	return slices.Sorted(maps.Keys(needs))
}

// tagFor makes up a tag that all its constraints can read, and that is neither always nor never in their way.
func tagFor(name string, constraints []domain.Constraint, q *domain.Queue) Tag {
	tag := Tag{Values: map[string]float64{}}
	values := 3
	var single, distinct bool
	for _, c := range constraints {
		switch kind, _ := c.Kind(); kind {
		case domain.ConstraintNear, domain.ConstraintLevel:
			spread := max(c.Max.After(0), c.Max.Final()/8, 1)
			return Tag{Mean: 5 * spread, Deviation: spread, Shared: true}
		case domain.ConstraintSame:
			tag.Shared = true
			single = true
		case domain.ConstraintDistinct:
			values = max(values, 4*q.MatchSeats())
			single, distinct = true, true

		case domain.ConstraintOverlap:
			least := 1
			if c.Min != nil {
				least = max(1, int(c.Min.After(0)))
			}
			tag.Shared = true
			tag.Lengths = append(make([]float64, least-1), 3, 2, 1)
			values = max(values, least+3)
		case domain.ConstraintCount:
			tag.Values[c.Is] = 1
		}
	}
	tag.Shared = tag.Shared && !distinct
	if single {
		tag.Lengths = nil
	}
	for i := range values {
		tag.Values[name+strconv.Itoa(i+1)] = 2 / float64(i+2)
	}
	return tag
}

// A tagger draws one tag.
type tagger struct {
	Tag
	name   string
	values lottery
}

func (g *Generator) drawTags(p *Player) {
	p.Tags = make(map[string]domain.Tag, len(g.tags))
	for _, t := range g.tags {
		if len(t.Values) == 0 {
			p.Tags[t.name] = domain.Tag{Number: new(math.Round(t.Mean + t.Deviation*g.extras.NormFloat64()))}
			continue
		}
		values := t.values.drawSome(g.extras, 1+max(0, weighted(g.extras, t.Lengths, -1)))
		p.Tags[t.name] = (domain.Tag{Values: values, List: len(t.Lengths) > 0})
		if 100*g.extras.Float64() < t.RequirePct {
			p.require(t.name)
		}
	}
}

func (p *Player) require(tag string) {
	if p.Requires == nil {
		p.Requires = map[string][]string{}
	}
	p.Requires[tag] = p.Tags[tag].Values
}

func (g *Generator) shareTags(friend *Player, leader Player) {
	for _, t := range g.tags {
		if t.Shared {
			friend.Tags[t.name] = leader.Tags[t.name]
			if friend.Requires[t.name] != nil {
				friend.require(t.name)
			}
		}
	}
}

// drawAvoid names players around the latest, some of whom may never come.
func (g *Generator) drawAvoid() (ids []string) {
	a := g.profile.Avoid
	if 100*g.extras.Float64() >= a.PlayersPct {
		return nil
	}
	for first := max(1, g.players-a.Among/2); len(ids) < min(a.IDs, a.Among); {
		if n := first + g.extras.IntN(a.Among+1); n != g.players && !slices.Contains(ids, idOf(n)) {
			ids = append(ids, idOf(n))
		}
	}
	return ids
}
