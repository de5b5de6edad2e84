package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Queues sums up every queue, with each region that has had a ticket.
func (e *Engine) Queues(ctx context.Context) (queues []domain.QueueStats, err error) {
	defer e.settle(ctx, &err)
	keys, err := e.site.Keys(ctx)
	if err != nil {
		return nil, err
	}
	rules := e.currentRules()
	names := rules.Names()
	keys = slices.DeleteFunc(keys, func(key store.Key) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return key == store.KeyOf(name, key.Region) })
	})
	regions, err := e.inspectAll(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		q := emptyStats(name, rules.Queues[name])
		for i, r := range regions {
			if keys[i] == store.KeyOf(name, keys[i].Region) {
				q.Tickets, q.Players, q.Regions = q.Tickets+r.Tickets, q.Players+r.Players, append(q.Regions, r)
			}
		}
		queues = append(queues, q)
	}
	return queues, nil
}

func emptyStats(name string, q *domain.Queue) domain.QueueStats {
	return domain.QueueStats{
		Name: name, Regions: []domain.RegionStats{}, MaxParty: q.MaxParty,
		Roles: append([]string{}, q.RoleNames()...), AllowedRegions: append([]string{}, q.Regions...),
	}
}

// inspectAll asks the regions at once. In a cluster, one that does not answer hides none of the others.
func (e *Engine) inspectAll(ctx context.Context, keys []store.Key) ([]domain.RegionStats, error) {
	regions, failures := make([]domain.RegionStats, len(keys)), make([]error, len(keys))
	var asking sync.WaitGroup
	for i, key := range keys {
		asking.Go(func() {
			switch view, err := ask(ctx, e, key, &region.Inspect{}); {
			case err == nil:
				regions[i] = view.RegionStats
			case e.member != nil && errors.Is(err, domain.ErrUnavailable):
				regions[i] = domain.RegionStats{Name: key.Region, Unreachable: true, Roles: []domain.RoleStats{}, ShortRoles: []string{}}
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
	for i := range reply.Matches {
		reply.Matches[i] = copyMatch(&reply.Matches[i])
	}
	return *reply, nil
}

// EstimateWaits says how long a ticket would wait: for a solo player, with each role as their first pick.
func (e *Engine) EstimateWaits(ctx context.Context, query domain.WaitQuery) (estimates []domain.RoleEstimate, err error) {
	defer e.settle(ctx, &err)
	key, q, err := e.locate(query.Queue, query.Region)
	if err = cmp.Or(err, checkPoint(query.MMR, query.LatencyMS)); err != nil {
		return nil, err
	}
	if query.PartySize = cmp.Or(query.PartySize, 1); query.PartySize < 1 || query.PartySize > q.MaxParty {
		return nil, domain.ErrInvalid.Errorf("%d is not from 1 to %d", query.PartySize, q.MaxParty).In("party_size")
	}
	roles := []string{""}
	if query.PartySize == 1 && len(q.Roles) > 0 {
		roles = append(q.RoleNames(), domain.RoleFill)
	}
	if known, err := e.hasRun(ctx, key); !known {
		for _, role := range roles {
			estimates = append(estimates, domain.RoleEstimate{Role: role})
		}
		return estimates, err
	}
	return ask(ctx, e, key, &region.Estimate{WaitQuery: query, Roles: roles})
}

func checkPoint(mmr, latencyMS float64) error {
	if !(mmr >= 0 && mmr <= domain.MaxMMR) {
		return domain.ErrInvalid.Errorf("%v is not from 0 to %d", mmr, domain.MaxMMR).In("mmr")
	} else if !(latencyMS >= 0 && latencyMS <= domain.MaxLatencyMS) {
		return domain.ErrInvalid.Errorf("%v is not from 0 to %d", latencyMS, domain.MaxLatencyMS).In("latency_ms")
	}
	return nil
}

// refreshEstimate leaves the ticket's first estimate if its region has no other to give.
func (e *Engine) refreshEstimate(ctx context.Context, t *domain.Ticket) {
	query := &region.Estimate{Roles: []string{t.Players[0].PrimaryRole}, Waited: max(0, e.now().Sub(t.QueuedAt))}
	query.PartySize, query.SecondaryRole = len(t.Players), t.Players[0].SecondaryRole
	query.MMR, query.LatencyMS = t.Means()
	if reply, err := ask(ctx, e, store.KeyOf(t.Queue, t.Region), query); err == nil {
		t.Estimate = cmp.Or(reply[0].Estimate, t.Estimate)
	}
}
