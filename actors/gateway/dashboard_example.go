package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/muster/muster/domain"
)

// examples returns a ticket that the rules admit for each size of party that it can,
// for the dashboard's form to start from.
func examples(name string, q *domain.Queue, region *domain.RegionView) (all []domain.TicketRequest) {
	rules := domain.Rules{Queues: map[string]*domain.Queue{name: q}}
	ticket, base := examplePlace(name, q, region)
	for size := 1; size <= q.MaxParty; size++ {
		for _, seats := range exampleSeats(q, region, size) {
			ticket.Players = make([]domain.Player, size)
			for i, seat := range seats {
				p := base
				p.ID = fmt.Sprint("guest-", i)
				p.PrimaryRole = seat.Role
				p.Tags = seat.Tags
				if p.PrimaryRole == "" && len(q.RoleNames()) > 0 {
					p.PrimaryRole = domain.RoleFill
				}
				ticket.Players[i] = p
			}
			if _, err := rules.Normalise(ticket); err == nil {
				all = append(all, ticket)
				break
			}
		}
	}
	return all
}

// examplePlace aims at the region on show, and at the latency where its players are.
func examplePlace(name string, q *domain.Queue, region *domain.RegionView) (t domain.TicketRequest, p domain.Player) {
	t = domain.TicketRequest{Queue: name, Region: "EU"}
	p.LatencyMS = 30
	sites := q.Sites
	if region != nil {
		t.Region = region.Name
		if len(region.Matches) > 0 && len(region.Matches[0].Teams[0].Players) > 0 {
			p.LatencyMS = float64(int(region.Matches[0].Teams[0].Players[0].LatencyMS))
		}
	} else if len(q.Regions) > 0 {
		t.Region = q.Regions[0]
	} else if len(sites) > 0 {
		t.Region = domain.GlobalRegion
	}
	if slices.Equal(sites, []string{domain.AnySite}) {
		sites = []string{"main"}
		if region != nil && len(region.Sites) > 0 {
			sites = each(region.Sites, func(s domain.SiteStats) string { return s.Name })
		}
	}
	limits := q.Bands.Range(t.Region)
	p.MMR = new(min(max(q.StartMMR, limits.MinMMR), limits.MaxMMR))
	p.LatencyMS = min(max(p.LatencyMS, limits.MinLatencyMS), limits.MaxLatencyMS)
	if len(sites) > 0 {
		p.Pings = map[string]float64{}
	}
	for _, site := range sites {
		p.Pings[site] = min(p.LatencyMS, q.MaxPing.Final())
	}
	return t, p
}

// exampleSeats lists roles and tags that a party may have.
// Those of the latest match come first, since they are likely to be matched.
func exampleSeats(q *domain.Queue, region *domain.RegionView, size int) (parties [][]domain.Seat) {
	if region != nil && len(region.Matches) > 0 {
		for _, team := range region.Matches[0].Teams {
			if len(team.Players) >= size {
				parties = append(parties, team.Players[:size])
			}
		}
	}
	for _, team := range slices.CompactFunc(q.Shape(), func(a, b domain.TeamShape) bool { return a.Name == b.Name }) {
		for counted := 0; counted <= size && team.Seats >= size; counted++ {
			seats := make([]domain.Seat, size)
			for i := range seats {
				seats[i].Tags = exampleTags(q, i, i < counted)
				if len(team.Roles) > 0 {
					seats[i].Role = team.Roles[i]
				}
			}
			parties = append(parties, seats)
		}
	}
	return parties
}

// exampleTags has every tag that a constraint reads, for a party's player i,
// who may be among those that a count counts.
func exampleTags(q *domain.Queue, i int, counted bool) map[string]domain.Tag {
	tags := map[string]domain.Tag{}
	for name, tag := range q.Tags {
		tags[domain.Fold(name)] = tag
	}
	// Those that ask more of a value come later, and win.
	order := []domain.ConstraintKind{
		domain.ConstraintSame, domain.ConstraintOverlap, domain.ConstraintCount,
		domain.ConstraintNear, domain.ConstraintLevel, domain.ConstraintDistinct,
	}
	defaults := maps.Clone(tags)
	for _, wanted := range order {
		for _, c := range q.Constraints {
			if kind, name := c.Kind(); kind == wanted {
				_, given := defaults[name]
				mustDiffer := kind == domain.ConstraintDistinct && i > 0
				mustCount := kind == domain.ConstraintCount && counted
				if !given || mustDiffer || mustCount {
					tags[name] = exampleTag(c, tags[name], i, counted)
				}
			}
		}
	}
	for _, c := range q.Constraints {
		for _, use := range c.TagUses() {
			if _, has := tags[use.Name]; !has {
				tags[use.Name] = exampleForUse(use, i, counted)
			}
		}
	}
	delete(tags, domain.Fold(q.Avoid.Tag))
	return tags
}

// exampleForUse has a value that an expression looks for if the player is counted, and otherwise another.
func exampleForUse(use domain.TagUse, i int, counted bool) domain.Tag {
	if use.Number && !use.List {
		number := 1.0
		if counted && len(use.Numbers) > 0 {
			number = use.Numbers[0] + 1
		}
		return domain.Tag{Number: &number}
	}
	value := fmt.Sprint("a", i+1)
	if counted && len(use.Strings) > 0 {
		value = use.Strings[0]
	}
	return domain.Tag{Values: []string{value}, List: use.List}
}

func exampleTag(c domain.Constraint, was domain.Tag, i int, counted bool) domain.Tag {
	switch kind, _ := c.Kind(); {
	case kind == domain.ConstraintNear || kind == domain.ConstraintLevel:
		return domain.Tag{Number: new(1.0)}
	case kind == domain.ConstraintDistinct && was.Number != nil:
		return domain.Tag{Number: new(*was.Number + float64(i))}
	case kind == domain.ConstraintDistinct && (i > 0 || was.Values == nil):
		return domain.Tag{Values: []string{fmt.Sprint("a", i+1)}}
	case kind == domain.ConstraintOverlap:
		list := domain.Tag{List: true}
		for n := range int(cmp.Or(c.Min, new(domain.Fixed(1))).After(0)) {
			list.Values = append(list.Values, fmt.Sprint("a", n+1))
		}
		return list
	case kind == domain.ConstraintCount && counted && (was.List || was.Values != nil && was.Values[0] != "a"):
		return domain.Tag{Values: append(slices.Clip(was.Values), c.Is), List: true}
	case kind == domain.ConstraintCount && counted:
		return domain.Tag{Values: []string{c.Is}}
	case was.Values != nil:
		return was
	}
	return domain.Tag{Values: []string{"a"}}
}
