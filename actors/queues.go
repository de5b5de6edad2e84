package actors

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Queues sums up every queue, with each region that is in use.
func (e *Engine) Queues(ctx context.Context) (queues []domain.QueueStats, err error) {
	defer e.settle(ctx, &err)
	keys, err := e.site.Keys(ctx)
	if err != nil {
		return nil, err
	}
	rules := e.currentRules()
	places := map[string]int{}
	for i, name := range rules.Names() {
		queues = append(queues, emptyStats(name, rules.Queues[name]))
		places[store.KeyOf(name, "").Queue] = i
	}
	keys = slices.DeleteFunc(keys, func(key store.Key) bool { _, known := places[key.Queue]; return !known })
	regions, err := e.inspectAll(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i, r := range regions {
		q := &queues[places[keys[i].Queue]]
		q.Tickets += r.Tickets
		q.Players += r.Players
		q.AcceptingPlayers += r.AcceptingPlayers
		q.PlacingPlayers += r.PlacingPlayers
		q.Regions = append(q.Regions, r)
		q.PlacementFailing = q.PlacementFailing || r.PlacementFailing
	}
	return queues, nil
}

func emptyStats(name string, q *domain.Queue) domain.QueueStats {
	stats := domain.QueueStats{
		Name:           name,
		Regions:        []domain.RegionStats{},
		MaxParty:       q.MaxParty,
		Closed:         q.Closed(),
		Roles:          append([]string{}, q.RoleNames()...),
		AllowedRegions: append([]string{}, q.Regions...),
		AllowedSites:   slices.Clone(q.Sites),
	}
	for _, team := range q.Shape() {
		if n := len(stats.Teams); n > 0 && stats.Teams[n-1].Name == team.Name {
			stats.Teams[n-1].Count++
		} else {
			stats.Teams = append(stats.Teams, domain.TeamStats{
				Name:  team.Name,
				Count: 1,
				Seats: team.Seats,
				Roles: slices.Clone(team.Roles),
			})
		}
	}
	return stats
}

// inspectAtOnce keeps a look at thousands of regions within the limit on requests.
const inspectAtOnce = 256

// inspectAll asks the regions at once. In a cluster, one that does not answer hides none of the others.
func (e *Engine) inspectAll(ctx context.Context, keys []store.Key) ([]domain.RegionStats, error) {
	regions := make([]domain.RegionStats, len(keys))
	failures := make([]error, len(keys))
	var asking sync.WaitGroup
	turns := make(chan struct{}, inspectAtOnce)
	for i, key := range keys {
		turns <- struct{}{}
		asking.Go(func() {
			defer func() { <-turns }()
			switch view, err := ask(ctx, e, key, &region.Inspect{}); {
			case err == nil:
				regions[i] = view.RegionStats
			case e.member != nil && errors.Is(err, domain.ErrUnavailable):
				regions[i] = domain.RegionStats{
					Name:        key.Region,
					Unreachable: true,
					Roles:       []domain.RoleStats{},
					ShortRoles:  []string{},
				}
			default:
				failures[i] = err
			}
		})
	}
	asking.Wait()
	return regions, cmp.Or(ctx.Err(), cmp.Or(failures...))
}

// locate finds a region by names in any spelling. Names that the rules refuse are of nothing that exists.
func (e *Engine) locate(queue, region string) (store.Key, *domain.Queue, error) {
	name, q, err := e.currentRules().Queue(queue)
	if err == nil {
		region, err = q.Region(region)
	}
	if err != nil {
		return store.Key{}, nil, domain.ErrNotFound.Errorf("%v", err)
	}
	return store.KeyOf(name, region), q, nil
}

// hasRun keeps a mere look at a region from using up one of its queue's names.
func (e *Engine) hasRun(ctx context.Context, key store.Key) (bool, error) {
	keys, err := e.site.Keys(ctx)
	return slices.Contains(keys, key), err
}

// Region takes a close look at a region that has had a ticket.
func (e *Engine) Region(ctx context.Context, queue, name string) (view domain.RegionView, err error) {
	defer e.settle(ctx, &err)
	key, _, err := e.locate(queue, name)
	if err != nil {
		return view, err
	}
	if known, err := e.hasRun(ctx, key); !known {
		return view, cmp.Or(err, errNoSuch("ticket so far in region", name))
	}
	reply, err := ask(ctx, e, key, &region.Inspect{Closely: true})
	if err != nil {
		return view, err
	}
	matches, err := e.store.Matches(ctx, reply.Latest...)
	if err != nil {
		return view, err
	}
	view = reply.RegionView
	view.Matches = []domain.Match{}
	for _, m := range matches {
		if m != nil && m.State != domain.MatchAborted {
			view.Matches = append(view.Matches, m.Clone())
		}
	}
	return view, nil
}

// EstimateWaits says how long a ticket would wait: for a solo player, with each role as their first pick.
func (e *Engine) EstimateWaits(
	ctx context.Context, query domain.WaitQuery,
) (estimates []domain.RoleEstimate, err error) {
	defer e.settle(ctx, &err)
	key, q, err := e.locatePoint(&query)
	if err != nil {
		return nil, err
	}
	query.PartySize = cmp.Or(query.PartySize, 1)
	if query.PartySize < 1 || query.PartySize > q.MaxParty {
		return nil, domain.ErrInvalid.Errorf("%d is not from 1 to %d", query.PartySize, q.MaxParty).In("party_size")
	}
	roles := []string{""}
	question := new(region.Estimate)
	if names := q.RoleNames(); query.PartySize == 1 && len(names) > 0 {
		roles = append(names, domain.RoleFill)
	}
	for _, role := range roles {
		player := domain.Player{MMR: &query.MMR, LatencyMS: query.LatencyMS, PrimaryRole: role}
		if query.Pings != nil {
			player.Pings = *query.Pings
		}
		party := slices.Repeat([]domain.Player{player}, query.PartySize)
		question.Tickets = append(question.Tickets, domain.TicketRequest{Players: party})
	}
	answers, err := e.estimate(ctx, key, q, question)
	for i := range answers {
		estimates = append(estimates, domain.RoleEstimate{Role: roles[i], Estimate: answers[i]})
	}
	return estimates, err
}

// estimate asks a region, or reads what it last learned if it is not running.
func (e *Engine) estimate(
	ctx context.Context, key store.Key, q *domain.Queue, question *region.Estimate,
) ([]*domain.Estimate, error) {
	if running, err := e.hasRun(ctx, key); err != nil {
		return nil, err
	} else if running {
		return ask(ctx, e, key, question)
	}
	lesson, err := e.store.Learned(ctx, key)
	if err != nil {
		return nil, err
	}
	return question.From(q, lesson), nil
}

// locatePoint finds a query's region, and puts its pings in the rules' terms. Its latency is then the best of them.
func (e *Engine) locatePoint(query *domain.WaitQuery) (key store.Key, q *domain.Queue, err error) {
	key, q, err = e.locate(query.Queue, query.Region)
	if err != nil {
		return key, q, err
	}
	if query.Pings != nil && len(q.Sites) == 0 {
		return key, q, domain.ErrInvalid.Errorf("this queue has no sites; give latency_ms").In("pings")
	} else if query.Pings != nil {
		pings, best, err := q.NormalisePings(maps.Clone(*query.Pings))
		if err != nil {
			return key, q, err
		}
		query.Pings = new(domain.Pings(pings))
		query.LatencyMS = best
	}
	return key, q, checkPoint(query.MMR, query.LatencyMS)
}

func checkPoint(mmr, latencyMS float64) error {
	if !(mmr >= 0 && mmr <= domain.MaxMMR) {
		return domain.ErrInvalid.Errorf("%v is not from 0 to %d", mmr, domain.MaxMMR).In("mmr")
	} else if !(latencyMS >= 0 && latencyMS <= domain.MaxLatencyMS) {
		return domain.ErrInvalid.Errorf("%v is not from 0 to %d", latencyMS, domain.MaxLatencyMS).In("latency_ms")
	}
	return nil
}
