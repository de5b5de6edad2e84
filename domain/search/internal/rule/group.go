package rule

import (
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
)

// A Group is the players that a rule is asked about. There is at least one, and teammates are next to each other.
type Group struct {
	// Players has their seats. Two tickets that are asked whether they may meet have no roles, teams or pings yet.
	Players []*draft.Seat
	// Room counts the seats that may still be filled.
	Room int
	// Filling is set if this is not yet the group that would play. A running match may have Room without it.
	Filling bool
	// WaitS is the wait that the line-up's limits follow, and Now the time.
	WaitS float64
	Now   int64
	// LastCall is set if the line-up's anchor is about to time out.
	LastCall bool
	// Draft is the whole line-up, for rules that compare its teams.
	Draft *draft.Draft
	// Steps has been charged one for each player. A rule that does much more adds to that.
	Steps *pace.Steps

	counter tagged.Counter
	tags    []*tagged.Tag
	numbers []float64
}

// A Demand is what a line-up asks of some candidates.
type Demand struct {
	Candidates []draft.Candidate
	// Seats are those that the rule covers, in so many groups: the teams that it holds within, or the one match.
	Seats, Groups int
	// Full is set if no group can be left out or short.
	Full bool
}

// Running reports whether the group is of a match that has started, where only those who may move are joining.
func (g *Group) Running() bool { return g.Draft != nil && g.Draft.Running }

// Tags returns each player's tag of a name. The list holds until the next call.
func (g *Group) Tags(name tagged.Name) []*tagged.Tag {
	g.tags = g.tags[:0]
	for _, s := range g.Players {
		g.tags = append(g.tags, s.Player.Tag(name))
	}
	return g.tags
}

// tagsOf is Tags for the players of some candidates.
func (g *Group) tagsOf(candidates []draft.Candidate, name tagged.Name) []*tagged.Tag {
	g.tags = g.tags[:0]
	for i := range candidates {
		for k := range candidates[i].Entry.Players {
			g.tags = append(g.tags, candidates[i].Entry.Players[k].Tag(name))
		}
	}
	return g.tags
}

// refusals counts the pairs of players from different tickets in which the first has a wish, and refuses the second.
func (g *Group) refusals(wishes func(*draft.Seat) bool, refuses func(a, b *draft.Seat) bool) (count float64) {
	for _, a := range g.Players {
		if !a.Entry.Picky || !wishes(a) {
			continue
		}
		g.Steps.Spend(len(g.Players))
		for _, b := range g.Players {
			if a.Entry != b.Entry && refuses(a, b) {
				count++
			}
		}
	}
	return count
}

func (g *Group) seat(seats []draft.Seat) {
	g.Players = g.Players[:0]
	for i := range seats {
		if seats[i].Taken() {
			g.Players = append(g.Players, &seats[i])
		}
	}
}
