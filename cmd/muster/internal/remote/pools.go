package remote

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

const requestTimeout = time.Minute

// ratingsBody is that of a request or an answer.
type ratingsBody struct {
	Ratings []domain.PlayerRating `json:"ratings"`
	Next    string                `json:"next,omitempty"`
}

func poolPath(pool string) string { return "/v1/pools/" + url.PathEscape(pool) }

func ratingsPath(pool string) string { return poolPath(pool) + "/ratings" }

// Pools is [actors.Engine.Pools].
func (s Service) Pools(ctx context.Context) ([]domain.Pool, error) {
	answer, err := call[struct{ Pools []domain.Pool }](ctx, s, http.MethodGet, "/v1/pools", nil)
	return answer.Pools, err
}

// Pool is [actors.Engine.Pool].
func (s Service) Pool(ctx context.Context, name string) (domain.PoolDetail, error) {
	return call[domain.PoolDetail](ctx, s, http.MethodGet, poolPath(name), nil)
}

// InheritPool is [actors.Engine.InheritPool].
func (s Service) InheritPool(ctx context.Context, pool, from string) error {
	body, err := json.Marshal(map[string]string{"from": from})
	if err == nil {
		_, err = call[struct{}](ctx, s, http.MethodPost, poolPath(pool)+"/inherit", body)
	}
	return err
}

// Ratings is [actors.Engine.Ratings], always in the order of ids.
func (s Service) Ratings(
	ctx context.Context, pool string, f actors.RatingFilter,
) ([]domain.PlayerRating, string, error) {
	query := url.Values{
		"order": {"id"}, "limit": {strconv.Itoa(f.Limit)}, "min_games": {strconv.Itoa(f.MinGames)}, "after": {f.After},
	}
	answer, err := call[ratingsBody](ctx, s, http.MethodGet, ratingsPath(pool)+"?"+query.Encode(), nil)
	return answer.Ratings, answer.Next, err
}

// SetRatings is [actors.Engine.SetRatings].
func (s Service) SetRatings(ctx context.Context, pool string, ratings []domain.PlayerRating) error {
	ratings = slices.Clone(ratings)
	for i := range ratings {
		ratings[i].Placed = ratings[i].SetsPlaced() // since JSON has their games even at 0
	}
	body, err := json.Marshal(ratingsBody{Ratings: ratings})
	if err == nil {
		_, err = call[struct{}](ctx, s, http.MethodPost, ratingsPath(pool), body)
	}
	return err
}

func call[Answer any](ctx context.Context, s Service, method, path string, body []byte) (answer Answer, _ error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	text, err := s.open(ctx, method, path, body, "application/json")
	if err != nil {
		return answer, err
	}
	defer text.Close()
	err = json.NewDecoder(text).Decode(&answer)
	return answer, err
}
