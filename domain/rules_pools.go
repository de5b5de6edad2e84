package domain

import (
	"cmp"
	"slices"
	"strings"
)

// Model is the queue's rating model: the one that it names, or else the one whose constants it changes, or else
// adaptive. An engine also asks the pool: see [Rules.WithModels].
func (q *Queue) Model() RatingModel {
	if q.Rating != "" {
		return q.Rating
	}
	return cmp.Or(q.askedModel(), RatingAdaptive)
}

// askedModel is empty if the queue leaves the choice to its pool.
func (q *Queue) askedModel() RatingModel {
	switch {
	case q.Rating != "":
		return q.Rating
	case q.Elo != defaultElo:
		return RatingElo
	case q.OpenSkill != defaultOpenSkill:
		return RatingOpenSkill
	}
	return ""
}

// WithModels returns a copy in which every queue names its model, so that no pool changes its own unasked.
// A queue that asks for none takes that of another queue in its pool, or else the stored one, or else adaptive.
// Stored has models by the pools' names in lower case, and may be nil.
func (r Rules) WithModels(stored map[string]RatingModel) Rules {
	asked := map[string]RatingModel{}
	for _, name := range r.Names() {
		if model := r.Queues[name].askedModel(); model != RatingNone {
			asked[r.poolKey(name)] = cmp.Or(asked[r.poolKey(name)], model)
		}
	}
	settled := r.Clone()
	for name, q := range settled.Queues {
		pool := r.poolKey(name)
		q.Rating = cmp.Or(q.askedModel(), asked[pool], stored[pool], RatingAdaptive)
	}
	return settled
}

// Models has the model of each pool that a queue rates in, in the form that [Rules.WithModels] takes.
func (r Rules) Models() map[string]RatingModel {
	models := map[string]RatingModel{}
	for name, q := range r.WithModels(nil).Queues {
		if q.Rating != RatingNone {
			models[r.poolKey(name)] = q.Rating
		}
	}
	return models
}

func (r Rules) poolKey(queue string) string {
	return strings.ToLower(cmp.Or(r.Queues[queue].RatingPool, queue))
}

// settleModel names the model whose constants a file gives, though they be the defaults.
func (q *Queue) settleModel(given func(key string) bool) {
	switch {
	case q.askedModel() != "":
		q.Rating = q.askedModel()
	case given("elo") && !given("openskill"):
		q.Rating = RatingElo
	case given("openskill") && !given("elo"):
		q.Rating = RatingOpenSkill
	}
}

// ladderKeys are the keys that describe a pool's ladder, and so are the same in all of its queues.
var ladderKeys = []struct {
	name  string
	same  func(a, b *Queue) bool
	share func(to, from *Queue)
}{
	{
		"placement_games",
		func(a, b *Queue) bool { return a.PlacementGames == b.PlacementGames },
		func(to, from *Queue) { to.PlacementGames = from.PlacementGames },
	}, {
		"tiers",
		func(a, b *Queue) bool { return slices.Equal(a.Tiers, b.Tiers) },
		func(to, from *Queue) { to.Tiers = slices.Clone(from.Tiers) },
	}, {
		"demotion_margin",
		func(a, b *Queue) bool { return a.DemotionMargin == b.DemotionMargin },
		func(to, from *Queue) { to.DemotionMargin = from.DemotionMargin },
	},
}

// shareLadders gives each rated queue the ladder keys that a file leaves out there, and gives elsewhere in its pool.
func (r Rules) shareLadders(given func(queue, key string) bool) {
	rated := slices.DeleteFunc(r.Names(), func(name string) bool { return r.Queues[name].Rating == RatingNone })
	for _, key := range ladderKeys {
		givers := map[string]*Queue{}
		for _, name := range rated {
			if given(name, key.name) {
				givers[r.poolKey(name)] = r.Queues[name]
			}
		}
		for _, name := range rated {
			if giver := givers[r.poolKey(name)]; giver != nil && !given(name, key.name) {
				key.share(r.Queues[name], giver)
			}
		}
	}
}

// checkPools keeps two queues from pulling one pool's ratings different ways, or from ranking them differently.
func (r Rules) checkPools() error {
	first := map[string]string{}    // by pool: its first queue
	modelled := map[string]string{} // by pool: its first queue that asks for a model
	for _, name := range r.Names() {
		q := r.Queues[name]
		key := r.poolKey(name)
		if q.Rating == RatingNone {
			continue
		}
		pool := cmp.Or(q.RatingPool, name)
		if q.askedModel() != "" {
			modelled[key] = cmp.Or(modelled[key], name)
			if model := r.Queues[modelled[key]].askedModel(); model != q.askedModel() {
				return ErrInvalid.Errorf("pool %q is rated by %s in queue %s; queues that share a pool need one model",
					pool, model, modelled[key]).In("queues." + name + ".rating")
			}
		}
		first[key] = cmp.Or(first[key], name)
		for _, ladder := range ladderKeys {
			if !ladder.same(q, r.Queues[first[key]]) {
				return ErrInvalid.Errorf("differs from that of queue %s; queues that share the pool %q need one ladder",
					first[key], pool).In("queues." + name + "." + ladder.name)
			}
		}
	}
	return nil
}
