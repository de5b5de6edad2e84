package actors

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Player returns what is stored of a player.
func (e *Engine) Player(ctx context.Context, id string) (profile domain.Profile, err error) {
	defer e.settle(ctx, &err)
	p, err := find(ctx, e.store.Players, "player", id)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return profile, err
	}
	r, err := find(ctx, e.store.Ratings, "player", id)
	if err != nil && (p == nil || !errors.Is(err, domain.ErrNotFound)) {
		return profile, err
	}
	profile = domain.Profile{ID: id, Ratings: map[string]domain.Rating{}}
	if p != nil {
		if err := e.describePlayer(ctx, p, &profile); err != nil {
			return domain.Profile{}, err
		}
	}
	if r != nil {
		if err := e.describeRatings(ctx, r, &profile); err != nil {
			return domain.Profile{}, err
		}
	}
	return profile, nil
}

func (e *Engine) describeRatings(ctx context.Context, r *store.Ratings, profile *domain.Profile) (err error) {
	var names []string
	for _, rating := range r.Pools {
		names = append(names, rating.Pool)
	}
	pools, err := store.ReadPools(ctx, e.store, names...)
	if err != nil {
		return err
	}
	for i, rating := range r.Pools {
		profile.Ratings[e.spellPool(rating.Pool)] = rater.LadderOf(e.poolRules(), pools[i]).Show(rating.Rating)
	}
	profile.RecentChanges, err = e.store.History(ctx, profile.ID)
	for i, change := range profile.RecentChanges {
		profile.RecentChanges[i].Pool = e.spellPool(change.Pool)
	}
	return err
}

func (e *Engine) describePlayer(ctx context.Context, p *store.Player, profile *domain.Profile) error {
	profile.TicketID = p.Ticket
	profile.Protection = p.Protection
	e.describeCooldowns(p, profile)
	tickets, err := e.store.Tickets(ctx, p.Ticket)
	if err != nil {
		return err
	}
	matches, err := e.store.Matches(ctx, p.Match)
	if err != nil {
		return err
	}
	m := matches[0]
	running := m != nil && m.State == domain.MatchReady
	if running && slices.Contains(slices.Concat(m.PlayerIDs()...), p.ID) {
		profile.MatchID = m.ID
	}
	if t := tickets[0]; t != nil && t.MatchID != "" && !t.State.Final() {
		profile.MatchID = t.MatchID
	}
	profile.LastSearch, err = e.lastSearch(ctx, p, m)
	return err
}

func (e *Engine) describeCooldowns(p *store.Player, profile *domain.Profile) {
	now := e.now()
	if p.PenalisedUntil.After(now) {
		profile.PenalisedUntil = p.PenalisedUntil
		profile.Cooldowns = append(profile.Cooldowns, penaltyOf("", p.Cooldown))
	}
	for _, kept := range p.Queues {
		if name, _, err := e.currentRules().Queue(kept.Queue); err == nil && kept.PenalisedUntil.After(now) {
			if profile.QueueCooldowns == nil {
				profile.QueueCooldowns = map[string]time.Time{}
			}
			profile.QueueCooldowns[name] = kept.PenalisedUntil
			profile.Cooldowns = append(profile.Cooldowns, penaltyOf(name, kept.Cooldown))
		}
	}
}

func penaltyOf(queue string, c store.Cooldown) domain.Penalty {
	penalty := domain.Penalty{Queue: queue, Until: c.PenalisedUntil, Offences: c.Offences}
	if c.Cause != nil {
		penalty.Cause = new(*c.Cause)
	}
	return penalty
}

// ErasePlayer cancels a player's ticket, and erases their ratings, history and
// penalties. A late result does not bring them back. It may be repeated.
func (e *Engine) ErasePlayer(ctx context.Context, id string) (err error) {
	defer e.settle(ctx, &err)
	if err := domain.CheckID("id", id); err != nil {
		return err
	}
	players, err := e.store.Players(ctx, id)
	if err != nil {
		return err
	}
	if p := players[0]; p != nil && p.Ticket != "" {
		if err := e.withdraw(ctx, p.Ticket); err != nil {
			return err
		}
	}
	met, err := e.met(ctx, id, players[0])
	if err == nil {
		_, err = write(ctx, e, store.RatingActor, &rater.Erase{Player: id, Met: met})
	}
	return err
}

// met lists the players who may remember one, whose record may be nil: those whom they remember,
// and those of their latest matches.
func (e *Engine) met(ctx context.Context, id string, p *store.Player) ([]string, error) {
	if p == nil || len(p.Met()) == 0 {
		return nil, nil
	}
	met := p.Met()
	matches, err := e.store.ListMatches(ctx, store.Filter{Player: id, Backward: true, Limit: defaultPage})
	for _, m := range matches {
		for _, s := range m.Everyone() {
			met = append(met, s.ID)
		}
	}
	slices.Sort(met)
	return slices.Compact(met), err
}
