package actors

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// importBatch is how many ratings one transaction imports.
const importBatch = 1000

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
		for pool, rating := range r.Pools {
			maps.DeleteFunc(profile.Ratings, func(start string, _ domain.Rating) bool { return strings.EqualFold(start, pool) })
			profile.Ratings[e.spellPool(pool)] = rating
		}
		for _, change := range r.Recent {
			change.Pool = e.spellPool(change.Pool)
			profile.RecentChanges = append(profile.RecentChanges, change)
		}
	}
	return profile, nil
}

// spellPool returns a pool's name as the first queue in it spells it, or as it is if there is none.
func (e *Engine) spellPool(pool string) string {
	rules := e.currentRules()
	for _, name := range rules.Names() {
		if spelled := rules.Queues[name].RatingPool; strings.EqualFold(spelled, pool) {
			return spelled
		}
	}
	return pool
}

func (e *Engine) describePlayer(ctx context.Context, p *store.Player, profile *domain.Profile) error {
	profile.TicketID, profile.Protection = p.Ticket, p.Protection
	for _, start := range p.Starts {
		profile.Ratings[e.spellPool(start.Pool)] = domain.Rating{MMR: start.MMR}
	}
	if p.PenalisedUntil.After(e.now()) {
		profile.PenalisedUntil = p.PenalisedUntil
	}
	tickets, err := e.store.Tickets(ctx, p.Ticket)
	if err != nil {
		return err
	} else if t := tickets[0]; t != nil && t.MatchID != "" && !t.State.Final() {
		profile.MatchID = t.MatchID
		return nil
	}
	matches, err := e.store.Matches(ctx, p.Match)
	if err == nil && matches[0] != nil && matches[0].State == domain.MatchReady {
		profile.MatchID = p.Match
	}
	return err
}

// SetRating sets a player's rating in a pool. With Games at 0 their count of games stays as it is.
func (e *Engine) SetRating(ctx context.Context, player, pool string, rating domain.Rating) (err error) {
	defer e.settle(ctx, &err)
	return e.setRatings(ctx, pool, map[string]domain.Rating{player: rating})
}

// LoadRatings is [Engine.SetRating] for many players, in a store that no engine is using. It checks
// them all before it stores any, is safe to repeat, and leaves the store's live tickets as they are.
func LoadRatings(ctx context.Context, store *Store, pool string, byPlayer map[string]domain.Rating) error {
	e, err := start(ctx, Options{Store: store, idle: true}, nil)
	if err != nil {
		return err
	}
	err = e.setRatings(ctx, pool, byPlayer)
	e.settle(ctx, &err)
	return errors.Join(err, e.Close())
}

func (e *Engine) setRatings(ctx context.Context, pool string, byPlayer map[string]domain.Rating) error {
	if err := domain.CheckID("pool", pool); err != nil {
		return err
	}
	sets := make([]rater.Set, 0, len(byPlayer))
	for _, player := range slices.Sorted(maps.Keys(byPlayer)) {
		r := byPlayer[player]
		switch err := domain.CheckID("player", player); {
		case err != nil:
			return err
		case !(r.MMR >= 0 && r.MMR <= domain.MaxMMR):
			return domain.ErrInvalid.Errorf("%v is not from 0 to %d", r.MMR, domain.MaxMMR).In("mmr")
		case !(r.Uncertainty >= 0 && r.Uncertainty <= domain.MaxMMR):
			return domain.ErrInvalid.Errorf("%v is not from 0 to %d", r.Uncertainty, domain.MaxMMR).In("uncertainty")
		case r.Games < 0:
			return domain.ErrInvalid.Errorf("%d is negative", r.Games).In("games")
		}
		sets = append(sets, rater.Set{Player: player, Pool: strings.TrimSpace(pool), Rating: r, KeepGames: r.Games == 0})
	}
	for batch := range slices.Chunk(sets, importBatch) {
		if _, err := write(ctx, e, store.RatingActor, &rater.SetRatings{Sets: batch}); err != nil {
			return err
		}
	}
	return nil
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
	_, err = write(ctx, e, store.RatingActor, &rater.Erase{Player: id})
	return err
}
