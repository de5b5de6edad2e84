package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"
)

// pools reads and writes whole pools of ratings, through an engine or a service.
type pools struct {
	at interface {
		Pools(context.Context) ([]domain.Pool, error)
		Ratings(ctx context.Context, pool string, f actors.RatingFilter) ([]domain.PlayerRating, string, error)
		SetRatings(ctx context.Context, pool string, ratings []domain.PlayerRating) error
	}
}

// insist repeats a request through half a minute of passing faults.
func insist(ctx context.Context, request func() error) error {
	for began := time.Now(); ; {
		err := request()
		if !errors.Is(err, domain.ErrUnavailable) && !errors.Is(err, domain.ErrOverloaded) || time.Since(began) > 30*time.Second {
			return err
		}
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

func (p pools) list(ctx context.Context) (all []domain.Pool, err error) {
	err = insist(ctx, func() error {
		all, err = p.at.Pools(ctx)
		return err
	})
	return all, err
}

func named(all []domain.Pool) string {
	var names []string
	for _, pool := range all {
		names = append(names, pool.Name)
	}
	return "the pools are " + cmp.Or(strings.Join(names, ", "), "none yet")
}

// page returns all of a pool's ratings with so many games, in the order of their ids.
func (p pools) page(ctx context.Context, pool string, minGames int) (all []domain.PlayerRating, err error) {
	f := actors.RatingFilter{ByID: true, MinGames: minGames, Limit: actors.MaxRatings}
	for more := true; more && err == nil; more = f.After != "" {
		err = insist(ctx, func() error {
			page, next, err := p.at.Ratings(ctx, pool, f)
			if err == nil {
				all, f.After = append(all, page...), next
			}
			return err
		})
	}
	return all, err
}

func (p pools) read(ctx context.Context, pool string) ([]domain.PlayerRating, error) {
	ratings, err := p.page(ctx, pool, 0)
	if errors.Is(err, domain.ErrNotFound) {
		if all, unlisted := p.list(ctx); unlisted == nil {
			err = domain.ErrInvalid.Errorf("there is no pool %q; %s", pool, named(all))
		}
	}
	return ratings, err
}

// writers is how many requests are under way at once. The rating actor commits them together.
const writers = 16

// write goes in the order of ids, which is the store's.
func (p pools) write(ctx context.Context, pool string, ratings []domain.PlayerRating) error {
	slices.SortFunc(ratings, func(a, b domain.PlayerRating) int { return strings.Compare(a.ID, b.ID) })
	count := &tally{bar: newProgress("setting ratings", len(ratings)), total: len(ratings), told: time.Now()}
	group, writing := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for some := range slices.Chunk(ratings, actors.MaxRatings) {
		group.Go(func() error {
			err := cmp.Or(writing.Err(), insist(writing, func() error { return p.at.SetRatings(writing, pool, some) }))
			if err == nil {
				count.add(len(some))
			}
			return err
		})
	}
	err := group.Wait()
	if count.bar.clear(); err != nil {
		return fmt.Errorf("stopped after %d of %d ratings, and is safe to repeat: %w", count.done, count.total, err)
	}
	fmt.Fprintf(os.Stderr, "set %d ratings in the pool %s\n", len(ratings), pool)
	all, _ := p.list(ctx) // the work is done, whatever becomes of the warning
	if slices.ContainsFunc(all, func(known domain.Pool) bool { return strings.EqualFold(known.Name, pool) && len(known.Queues) == 0 }) {
		warn(fmt.Sprintf("no queue uses the pool %s yet; name it in a queue's rating_pool", pool))
	}
	return nil
}

// A tally shows progress as a bar on a terminal, and elsewhere as a line now and then.
type tally struct {
	mu          sync.Mutex
	bar         progress
	done, total int
	told        time.Time
}

func (t *tally) add(n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += n
	if t.bar.add(n); time.Since(t.told) > 2*time.Second && !term.IsTerminal(int(os.Stderr.Fd())) {
		t.told = time.Now()
		fmt.Fprintf(os.Stderr, "set %d of %d ratings\n", t.done, t.total)
	}
}

// remotePools are those of a service.
type remotePools struct {
	base, key string
	client    *http.Client
}

func newRemotePools(address string) (remotePools, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return remotePools{}, errors.New("--url must be like http://127.0.0.1:7455")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = writers
	key := strings.TrimSpace(cmp.Or(os.Getenv("MUSTER_API_KEY"), os.Getenv("MUSTER_READ_KEY")))
	return remotePools{strings.TrimRight(address, "/") + "/v1/pools", key, &http.Client{Transport: transport, Timeout: time.Minute}}, nil
}

// ratingsBody is that of a request or an answer.
type ratingsBody struct {
	Ratings []domain.PlayerRating `json:"ratings"`
	Next    string                `json:"next,omitempty"`
}

func (r remotePools) Pools(ctx context.Context) ([]domain.Pool, error) {
	var answer struct{ Pools []domain.Pool }
	err := r.call(ctx, http.MethodGet, "", nil, &answer)
	return answer.Pools, err
}

func (r remotePools) Ratings(ctx context.Context, pool string, f actors.RatingFilter) ([]domain.PlayerRating, string, error) {
	query := url.Values{"order": {"id"}, "limit": {strconv.Itoa(f.Limit)}, "min_games": {strconv.Itoa(f.MinGames)}}
	if f.After != "" {
		query.Set("after", f.After)
	}
	var answer ratingsBody
	err := r.call(ctx, http.MethodGet, "/"+url.PathEscape(pool)+"/ratings?"+query.Encode(), nil, &answer)
	return answer.Ratings, answer.Next, err
}

func (r remotePools) SetRatings(ctx context.Context, pool string, ratings []domain.PlayerRating) error {
	body, err := json.Marshal(ratingsBody{Ratings: ratings})
	if err != nil {
		return err
	}
	return r.call(ctx, http.MethodPost, "/"+url.PathEscape(pool)+"/ratings", body, new(struct{}))
}

func (r remotePools) call(ctx context.Context, method, path string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, r.base+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if request.Header.Set("Content-Type", "application/json"); r.key != "" {
		request.Header.Set("Authorization", "Bearer "+r.key)
	}
	response, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return json.NewDecoder(response.Body).Decode(answer)
	}
	var problem struct {
		Code   domain.Code
		Detail string
	}
	_ = json.NewDecoder(response.Body).Decode(&problem) // a proxy's answer has none
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		problem.Detail += "; set MUSTER_API_KEY to the service's key"
	}
	return problem.Code.Errorf("the service answered %s: %s", response.Status, problem.Detail)
}
