package actors

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"runtime"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Store keeps an engine's tickets, matches, ratings and events. Packages
// store/sqlite and store/postgres open one, and its Close method releases it.
type Store = store.Handle

// Options configure an engine. The zero value runs the built-in rules in memory.
type Options struct {
	// Rules replace the stored ones if they are not those of the last start.
	// If zero, the stored ones or else the built-in ones apply.
	Rules domain.Rules
	// Store serves this engine alone, or the nodes of one cluster. Nil keeps everything in memory.
	Store *Store
	// Cluster, if set, spreads the regions over the nodes that share a PostgreSQL Store.
	Cluster *Cluster
	// System is where the engine's actors run. Nil gives it one of its own.
	System *actor.ActorSystem
	// Name tells engines in one System apart. The default is "muster".
	Name string
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
	// Workers is the most matchers a region has. The default is one a processor.
	Workers int
	// MaxWaiting is the most live tickets, past which creates are refused. The default is 1,000,000.
	MaxWaiting int

	// Place, if set, finds a match its game server and returns how to connect,
	// as any JSON. It is tried again after an error or a restart, with the same
	// match id, so it should give one id one server.
	Place func(context.Context, domain.Match) (connection json.RawMessage, err error)
	// Placer stands in place of Place. It is also told who is joining a running match, and may
	// give each player a connection of their own. Either may return a [*domain.PlacementError].
	Placer func(context.Context, domain.Placement) (domain.Server, error)
	// PlacementTimeout is how long placement is tried before the match is aborted. The default is 2 minutes.
	PlacementTimeout time.Duration
	// ResultTimeout is when a ready match with no result finishes void, until one comes. The default is 24 hours.
	ResultTimeout time.Duration
	// KeepMatches is how long an ended match stays readable, and takes a correction.
	// The default is 7 days, or an hour with no Store, where it all stays in memory.
	KeepMatches time.Duration
	// KeepEvents is how far back a subscription can start. The default is 24 hours.
	// With no Store it is an hour, or two with a Receiver.
	KeepEvents time.Duration
	// Receiver, if set, is sent the events. It is not for [StartVirtual].
	Receiver *Receiver

	// ReportsOnly is for [StartVirtual] with no Store, where no result will come and all is read from each
	// [Report]. It keeps no match, little of a ticket that has ended, and a few bytes of a player.
	ReportsOnly bool

	// idle engines leave the store's live tickets as they are.
	idle bool
	// unsummed engines keep no hourly sums, which nobody would read after a replay.
	unsummed bool
	// rescheduled is for an engine in virtual time.
	rescheduled func(*region.Region)
	// withdrawn, if set, is told of each ticket that a cooldown ends.
	withdrawn func(*domain.Ticket)

	// For tests.
	probe     func(kind string)
	sleepless bool
}

// keepTickets is how long an ended ticket stays readable, and its id taken.
const keepTickets = 10 * time.Minute

func (o Options) withDefaults() (Options, error) {
	if o.Workers < 0 || o.MaxWaiting < 0 || min(o.PlacementTimeout, o.ResultTimeout, o.KeepMatches, o.KeepEvents) < 0 {
		return o, domain.ErrInvalid.Errorf("an option's count or duration is negative")
	}
	if o.Place != nil && o.Placer != nil {
		return o, domain.ErrInvalid.Errorf("give only one of Place and Placer")
	}
	if o.Receiver != nil {
		if err := o.Receiver.Check(); err != nil {
			return o, err
		}
	}
	if o.Store == nil {
		o = o.inMemory()
		o.Store = store.Wrap(store.NewMemory(true))
	}
	o.Name = cmp.Or(o.Name, "muster")
	o.Logger = cmp.Or(o.Logger, slog.Default())
	o.Workers = cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	o.MaxWaiting = cmp.Or(o.MaxWaiting, 1_000_000)
	o.PlacementTimeout = cmp.Or(o.PlacementTimeout, 2*time.Minute)
	o.ResultTimeout = cmp.Or(o.ResultTimeout, 24*time.Hour)
	o.KeepMatches = cmp.Or(o.KeepMatches, 7*24*time.Hour)
	o.KeepEvents = cmp.Or(o.KeepEvents, 24*time.Hour)
	return o, nil
}

// inMemory sets the defaults for an engine with no Store, which a week of matches would exhaust.
func (o Options) inMemory() Options {
	if o.Receiver != nil { // so that it can be down for an hour, and still catch up
		o.KeepEvents = cmp.Or(o.KeepEvents, 2*time.Hour)
	}
	o.KeepMatches = cmp.Or(o.KeepMatches, time.Hour)
	o.KeepEvents = cmp.Or(o.KeepEvents, time.Hour)
	return o
}

func (o *Options) onWallClock() bool { return o.rescheduled == nil }
