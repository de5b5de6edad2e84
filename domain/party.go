package domain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/muster/muster/domain/internal/tagged"
)

// checkParty refuses a ticket that could never be in a match, whoever else came.
func (q *Queue) checkParty(t *TicketRequest, hasCriteria bool) *Error {
	players := t.Players
	if hasCriteria || len(q.Constraints) > 0 {
		players = make([]Player, len(t.Players))
		for i := range players {
			players[i] = q.ResolvedPlayer(t, i)
		}
		if err := q.checkCriteria(t, players); err != nil {
			return err
		}
	} else if q.Autofill || len(players) == 1 {
		return nil
	}
	// One side that can take the party will do, but each that could seat it must find its tags.
	var refusal *Error
	someSideTakes := false
	for side := range q.eachSide {
		needsPicks := !q.Autofill && len(side.Roles) > 0
		if len(players) > side.seats() || needsPicks && !canSeat(players, side.Roles) {
			continue
		}
		broken, err := q.checkOnSide(t.ID, players, side)
		if err != nil {
			return err
		}
		someSideTakes = someSideTakes || broken == nil
		refusal = cmp.Or(refusal, broken)
	}
	if someSideTakes {
		return nil
	}
	return cmp.Or(refusal, q.errUnseated(players)).In("players")
}

func (q *Queue) errUnseated(players []Player) *Error {
	picks := make([]string, len(players))
	for i, p := range players {
		all := slices.Concat(p.Roles, []string{p.PrimaryRole, p.SecondaryRole})
		picks[i] = strings.Join(slices.DeleteFunc(all, func(role string) bool { return role == "" }), " or ")
	}
	return ErrInvalid.Errorf("can never be seated: no team has seats for all their roles (%s), "+
		"and this queue has no autofill",
		strings.Join(picks, "; "))
}

// checkCriteria holds a party to its own requirements and lists to avoid.
func (q *Queue) checkCriteria(t *TicketRequest, players []Player) *Error {
	if err := q.checkAvoidTag(t.Tags); err != nil {
		return err
	}
	for i := range players {
		p := &players[i]
		if err := q.checkAvoidTag(t.Players[i].Tags); err != nil {
			return inPlayer(i, err)
		}
		for j := range players {
			other := &players[j]
			if i != j && q.Avoid.Until == 0 && slices.Contains(p.Avoid, other.ID) {
				return inPlayer(i, ErrInvalid.Errorf("names %q, who is on the same ticket", other.ID).In("avoid"))
			}
			if len(p.Requires) == 0 {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(p.Requires)) {
				if len(shared(other.Tags[name].Keys(), p.Requires[name])) == 0 {
					err := ErrInvalid.Errorf("binds everyone in the match, and %q on this ticket has no such %s", other.ID, name)
					return inPlayer(i, err.In("requires."+name))
				}
			}
		}
	}
	return nil
}

func (q *Queue) checkAvoidTag(tags map[string]Tag) *Error {
	if name := Fold(q.Avoid.Tag); tags[name].Number != nil {
		return ErrInvalid.Errorf("holds ids to avoid, so it needs a list of strings, not a number").In("tags." + name)
	}
	return nil
}

// checkOnSide returns an error for a tag that the side's constraints cannot
// read, and otherwise the first lasting one that the party would break there.
func (q *Queue) checkOnSide(ticket string, players []Player, side Side) (broken, err *Error) {
	for _, c := range q.Constraints {
		seats := side.seats()
		if c.Within == "" || c.Within == WithinMatch {
			seats = q.MatchSeats()
		} else if c.Within != WithinTeam && c.Within != side.Name {
			continue
		}
		if c.Expression() != "" {
			refusal, err := c.admitToExpression(ticket, players)
			if err != nil {
				return nil, err
			}
			broken = cmp.Or(broken, refusal)
			continue
		}
		_, name := c.Kind()
		for i := range players {
			if _, ok := players[i].Tags[name]; !ok {
				return nil, c.errMissing(i, name)
			}
			if err := c.checkType(players[i].Tags); err != nil {
				return nil, inPlayer(i, err.In("tags."+name))
			}
		}
		if broken == nil && c.lasts() && !c.kind().comparesTeams() && q.brokenBy(c, players, seats) {
			broken = ErrInvalid.Errorf("this ticket by itself breaks the constraint %q: %s%s", c.Label(), c.About(), c.bounds())
		}
	}
	return broken, nil
}

func (c Constraint) errMissing(player int, tag string) *Error {
	return inPlayer(player, ErrInvalid.Errorf("is missing; the constraint %q needs it", c.Label()).In("tags."+tag))
}

// checkType wants the constraint's tag, if it is among these, to be one that it can read.
func (c Constraint) checkType(tags map[string]Tag) *Error {
	_, name := c.Kind()
	tag, ok := tags[name]
	var want string
	switch reads := c.kind().reads; {
	case !ok:
		return nil
	case reads == aNumber && tag.Number == nil:
		want = "a number"
	case reads == oneValue && tag.isList():
		want = "a string or a number, not a list"
	case reads == someStrings && tag.Number != nil:
		want = "a list of strings, not a number"
	case reads == likeIs && tag.Number != nil && !isNumber(c.Is):
		want = "a string or a list of strings, not a number"
	default:
		return nil
	}
	return ErrInvalid.Errorf("the constraint %q needs %s", c.Label(), want)
}

// brokenBy reports whether a party breaks the constraint at its loosest, whoever takes the rest of the seats.
func (q *Queue) brokenBy(c Constraint, players []Player, seats int) bool {
	_, name := c.Kind()
	party := loneParty{room: seats - len(players), is: tagged.WordOf(q.Counted(c)), min: c.least(), max: math.Inf(1)}
	if c.Max != nil {
		party.max = c.Max.Final()
	}
	for i := range players {
		tag := players[i].Tags[name]
		party.tags = append(party.tags, new(tagged.NewTag(name, tag.Values, tag.Keys(), tag.Number)))
	}
	return c.kind().brokenBy(&party)
}

// bounds words those that it has, at their loosest.
func (c Constraint) bounds() (bounds string) {
	if c.Min != nil {
		bounds = fmt.Sprintf(", at least %d", c.least())
	}
	if c.Max != nil {
		bounds += fmt.Sprintf(", at most %v", c.Max.Final())
	}
	return bounds
}

// shared keeps those of keys that are also in others.
func shared(keys, others []string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return !slices.Contains(others, key) })
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil
}
