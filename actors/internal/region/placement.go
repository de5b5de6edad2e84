package region

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/muster/muster/domain"
)

// The pause between two tries at placement doubles from the first to the last.
const (
	firstPause = 250 * time.Millisecond
	lastPause  = 10 * time.Second
)

// startPlacing asks for a game server once the match is stored, until it gets one or is stopped.
func (s *state) startPlacing(f *forming) {
	ctx, cancel := context.WithCancel(context.Background())
	f.cancel = cancel
	config, retries, match := s.Config, s.meter.PlacementRetries, f.record.Match
	root, self := s.ctx.ActorSystem().Root, s.ctx.Self()
	try := func() {
		for pause := firstPause; ; pause = min(2*pause, lastPause) {
			connection, err := config.placeOnce(ctx, match)
			if ctx.Err() != nil {
				return
			} else if err == nil {
				root.Send(self, placed{match.ID, connection})
				return
			}
			config.Guard.Log.Warn("placement failed", "match", match.ID, "cause", err)
			select {
			case <-time.After(pause/2 + rand.N(pause/2)):
				retries.Inc()
			case <-ctx.Done():
				return
			}
		}
	}
	s.afterCommit = append(s.afterCommit, func() { go try() })
}

func (c *Config) placeOnce(ctx context.Context, m domain.Match) (connection json.RawMessage, err error) {
	if panicked := c.Guard.Run("placement", func() { connection, err = c.Place(ctx, m) }); panicked != nil {
		return nil, panicked
	}
	if err == nil && len(connection) > 0 && (len(connection) > domain.MaxRequestBytes || !json.Valid(connection)) {
		return nil, errors.New("the connection is not JSON of at most 64 KiB")
	}
	return connection, err
}

func (f *forming) stopPlacing() {
	if f.cancel != nil {
		f.cancel()
	}
}

func (s *state) placed(p placed) error {
	if f := s.forming[p.match]; f != nil {
		s.advance(s.Now())
		s.ready(f, p.connection)
	}
	_, err := s.commit()
	return err
}
