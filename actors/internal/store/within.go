package store

import "context"

type ownWork struct{}

// Within bounds one of the engine's own calls to a store by [Patience]. The end of life ends it sooner.
func Within(life context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(Own(life), Patience)
}

// Own marks calls as the engine's own work, which writes wait for. A store keeps
// connections for those, so that they never queue behind what callers are reading.
func Own(ctx context.Context) context.Context { return context.WithValue(ctx, ownWork{}, true) }

// IsOwn reports whether a context came from [Own] or [Within].
func IsOwn(ctx context.Context) bool { return ctx.Value(ownWork{}) != nil }
