package region

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/domain"
)

// A placer has what ends each placement that is being tried, by its id.
type placer map[string]context.CancelFunc

func (p placer) abandon(ids []string) {
	for _, id := range ids {
		if cancel := p[id]; cancel != nil {
			cancel()
			delete(p, id)
		}
	}
}

func (p *placer) abandonAll() {
	for _, cancel := range *p {
		cancel()
	}
	*p = placer{}
}

// place asks for a game server until it gets one or is abandoned, and tells the core of each try.
func (s *shell) place(p domain.Placement) {
	ctx, cancel := context.WithCancel(s.Life)
	s.placer[p.ID] = cancel
	config := s.Config
	box := s.handle
	meter := s.report.meter
	began := time.Now()
	go func() {
		for failures := 1; ; failures++ {
			server, err := config.placeOnce(ctx, p)
			if ctx.Err() != nil {
				return
			}
			news := &Placed{ID: p.ID, Server: server}
			pause := backoff.Webhook.Heeding(failures, err)
			if err == nil {
				meter.Placement.UpdateDuration(began)
			} else {
				config.Guard.Log.Warn("placement failed", "match", p.Match.ID, "cause", err)
				news.Failure = cmp.Or(err.Error(), "no cause given")
			}
			if advice, ok := errors.AsType[*domain.PlacementError](err); ok {
				news.Final = advice.Final
			}
			_, lost := box.Call(ctx, news)
			for errors.Is(lost, domain.ErrOverloaded) && backoff.Sleep(ctx, backoff.Webhook.First) {
				_, lost = box.Call(ctx, news) // after any other failure the region reloads, and places again
			}
			if err == nil || news.Final || !backoff.Sleep(ctx, pause) {
				return
			}
			meter.PlacementRetries.Inc()
		}
	}()
}

func (c *Config) placeOnce(ctx context.Context, p domain.Placement) (server domain.Server, err error) {
	if panicked := c.Guard.Run("placement", func() { server, err = c.Place(ctx, p) }); panicked != nil || err != nil {
		return domain.Server{}, cmp.Or(panicked, err)
	}
	if string(bytes.TrimSpace(server.Connection)) == "null" {
		return domain.Server{}, errors.New("the connection is null")
	}
	err = checkConnection("connection", server.Connection)
	for id, connection := range server.Players {
		err = cmp.Or(err, checkConnection(fmt.Sprintf("players[%.128q]", id), connection))
	}
	return server, err
}

func checkConnection(field string, connection []byte) error {
	if len(connection) > domain.MaxRequestBytes {
		return fmt.Errorf("%s is over the limit of 64 KiB", field)
	}
	return domain.CheckData(field, connection)
}
