package load

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"

	"github.com/muster/muster/bench/internal/population"
)

// One in restingShare of the parties, those that queued last, is not drawn. So few are drawn while they still wait.
const restingShare = 8

// regulars are the parties that come back. Their players' ids are random, as a game's are.
type regulars struct {
	random  *rand.Rand
	parties [][]population.Player // the resting ones first, as a ring
	drawn   int
}

func newRegulars(players int, seed uint64, draw func() []population.Player) *regulars {
	r := &regulars{random: rand.New(rand.NewPCG(seed, 2))}
	for players > 0 {
		party := draw()
		for i := range party {
			party[i].ID = fmt.Sprintf("%016x", r.random.Uint64())
		}
		r.parties = append(r.parties, party)
		players -= len(party)
	}
	return r
}

// next draws a party, which then rests in place of the one that has rested longest.
func (r *regulars) next() []population.Player {
	resting := len(r.parties) / restingShare
	chosen := resting + r.random.IntN(len(r.parties)-resting)
	party := r.parties[chosen]
	if resting > 0 {
		rested := r.drawn % resting
		r.parties[chosen], r.parties[rested] = r.parties[rested], party
	}
	r.drawn++
	return party
}

// A storedRating is one that is set before a run.
type storedRating struct {
	ID          string  `json:"id"`
	MMR         float64 `json:"mmr"`
	Uncertainty float64 `json:"uncertainty"`
	Games       int     `json:"games"`
}

// ratings makes everyone a settled player, with 10 to 500 games.
func (r *regulars) ratings() (all []storedRating) {
	for _, party := range r.parties {
		for _, p := range party {
			all = append(all, storedRating{ID: p.ID, MMR: p.MMR, Uncertainty: 80, Games: 10 + r.random.IntN(491)})
		}
	}
	return all
}

// storeRatings gives the service the ratings of the regulars, if it keeps any.
func (c *crowd) storeRatings(ctx context.Context, service *client) error {
	if c.regulars == nil || c.pool == "" {
		return nil
	}
	const mostAtOnce = 1000
	path := "/v1/pools/" + url.PathEscape(c.pool) + "/ratings"
	for some := range slices.Chunk(c.regulars.ratings(), mostAtOnce) {
		body, _ := json.Marshal(map[string][]storedRating{"ratings": some}) // its numbers are finite
		if _, err := service.send(ctx, http.MethodPost, path, body, new(page)); err != nil {
			return err
		}
	}
	return nil
}
