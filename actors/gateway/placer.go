package gateway

import (
	"context"

	"github.com/muster/muster/domain"
)

// A Placer finds a match its game server. It is for the engine's options.
type Placer = func(context.Context, domain.Placement) (domain.Server, error)
