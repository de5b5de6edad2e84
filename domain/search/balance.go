package search

import (
	"cmp"
	"slices"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/build"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
)

const (
	// lobbyWait is how long a lobby counts as having waited, so that every limit is at its loosest.
	lobbyWait = 100 * 365 * 24 * time.Hour
	// seatingSteps is how long the builder may backtrack to give everyone a seat.
	seatingSteps = 1_000_000
)

// Balance returns up to so many splits of a lobby, the cheapest first. A lobby is a line-up whose candidates must
// all play. If it finds no split that keeps the queue's hard rules, the error names one that stands in the way.
func Balance(q *domain.Queue, parties []*Entry, most int) ([]Lineup, error) {
	p := newPipeline(withoutWindows(q))
	if !p.seatEveryone(lobbyOf(q, parties)) {
		return nil, domain.ErrInvalid.Errorf("their sizes cannot make up this queue's teams unless a party is split")
	}
	broken := p.rules.Judge(p.draft, rule.Match).Broken // no choice of sides mends that
	if broken != nil {
		return nil, errNoSplit(broken)
	}
	lineups, broken := p.improver.Rank(p.draft, most, rolesBind(q, p.draft))
	if len(lineups) == 0 {
		return nil, errNoSplit(broken)
	}
	for i := range lineups {
		lineups[i].Cost = lineups[i].Cost.Rounded()
	}
	// Rounding each part of a cost may turn a near tie round.
	slices.SortStableFunc(lineups, func(a, b Lineup) int { return cmp.Compare(a.Cost.Price(), b.Cost.Price()) })
	return lineups, nil
}

func errNoSplit(broken *rule.Terms) error {
	if broken == nil {
		return domain.ErrInvalid.Errorf("no split was found that keeps this queue's rules")
	}
	return domain.ErrInvalid.Errorf("no split was found that keeps the rule %q: %s", broken.Name, broken.About)
}

// withoutWindows returns a queue's rules less those on who is near enough to play.
func withoutWindows(q *domain.Queue) *domain.Queue {
	open := *q
	open.MutualWindows = false
	open.Sites = nil
	return &open
}

// lobbyOf returns the terms of a draft that wants all of some parties. Latency counts only if it can be compared:
// everyone has given theirs, and it is not to a site of their own choice.
func lobbyOf(q *domain.Queue, parties []*Entry) draft.Terms {
	lacksLatency := func(e *Entry) bool {
		return slices.ContainsFunc(e.Ticket.Players, func(p domain.Player) bool { return p.LatencyMS == 0 })
	}
	ignoreLatency := len(q.Sites) > 0 || slices.ContainsFunc(parties, lacksLatency)
	terms := draft.Terms{Now: int64(lobbyWait)}
	for _, party := range parties {
		e := new(*party)
		e.QueuedAt, e.Since = 0, 0
		e.Sheltered = false
		if ignoreLatency {
			e.Latency = 0
			e.Players = slices.Clone(e.Players)
			for i := range e.Players {
				e.Players[i].Latency = 0
			}
		}
		terms.Want += e.Size()
		terms.Candidates = append(terms.Candidates, draft.CandidateOf(e, 0, 0))
	}
	slices.SortStableFunc(terms.Candidates, func(a, b draft.Candidate) int { return cmp.Compare(b.Size, a.Size) })
	return terms
}

// seatEveryone fills the draft within the rules if it can, and otherwise by the parties' sizes alone.
func (p *pipeline) seatEveryone(lobby draft.Terms) bool {
	bySizes := build.New(p.shape, rule.NewSet(p.queue, p.shape, nil, p.steps), p.price, p.steps)
	costs := make([]float64, len(lobby.Candidates))
	for _, builder := range []*build.Builder{p.builder, bySizes} {
		p.draft.Reset(lobby)
		builder.Build(p.draft, costs, price.Going{}, seatingSteps)
		if p.draft.Players == lobby.Want {
			return true
		}
	}
	return false
}

// rolesBind reports whether teams that break a hard rule in their cheapest roles may keep it in others.
func rolesBind(q *domain.Queue, d *draft.Draft) bool {
	readsMoreThanATag := func(c domain.Constraint) bool {
		_, tag := c.Kind()
		return tag == ""
	}
	gapFollowsRoles := q.MaxTeamGap != nil && d.RatedByRole()
	return q.MaxLaneGap != nil || gapFollowsRoles || slices.ContainsFunc(q.Constraints, readsMoreThanATag)
}
