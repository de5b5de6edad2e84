package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/muster/muster/domain"
)

// mostExamplePings keeps the form short in a queue that takes any site.
const mostExamplePings = 6

// examples returns a ticket that the rules admit for each size of party that it can, for the dashboard's form to
// start from. Its players have the roles and tags of the models, as far as those make up a party.
func examples(name string, q *domain.Queue, region *domain.RegionView, models []domain.Seat) []domain.TicketRequest {
	rules := domain.Rules{Queues: map[string]*domain.Queue{name: q}}
	ticket, base := examplePlace(name, q, region)
	ticketOf := func(seats []domain.Seat) domain.TicketRequest {
		t := ticket
		for i, seat := range seats {
			t.Players = append(t.Players, examplePlayer(q, base, seat, i))
		}
		return t
	}
	admitted := func(seats []domain.Seat) bool {
		_, err := rules.Normalise(ticketOf(seats))
		return err == nil
	}

	var all []domain.TicketRequest
	party := partyOf(models, q.MaxParty, admitted)
	for size := 1; size <= q.MaxParty; size++ {
		if size <= len(party) {
			all = append(all, ticketOf(party[:size]))
			continue
		}
		madeUp := exampleSeats(q, size)
		if i := slices.IndexFunc(madeUp, admitted); i >= 0 {
			all = append(all, ticketOf(madeUp[i]))
		}
	}
	return all
}

// partyOf takes each model in turn who can queue with those before, up to a size.
func partyOf(models []domain.Seat, size int, admitted func([]domain.Seat) bool) (party []domain.Seat) {
	for _, seat := range models {
		if len(party) == size {
			break
		}
		if larger := append(party, seat); admitted(larger) {
			party = larger
		}
	}
	return party
}

func examplePlayer(q *domain.Queue, p domain.Player, seat domain.Seat, i int) domain.Player {
	p.ID = fmt.Sprint("guest-", i)
	p.Tags = seat.Tags
	p.PrimaryRole = seat.Role
	if p.PrimaryRole == "" && len(q.RoleNames()) > 0 {
		p.PrimaryRole = domain.RoleFill
	}
	return p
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
			sites = busiestSites(region.Sites)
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

func busiestSites(all []domain.SiteStats) []string {
	busiest := slices.SortedStableFunc(slices.Values(all), func(a, b domain.SiteStats) int {
		return cmp.Or(b.Tickets-a.Tickets, b.Matches-a.Matches)
	})
	return each(busiest[:min(len(busiest), mostExamplePings)], func(s domain.SiteStats) string { return s.Name })
}

// exampleSeats makes up roles and tags that a party may have.
func exampleSeats(q *domain.Queue, size int) (parties [][]domain.Seat) {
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
