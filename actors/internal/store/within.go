package store

import (
	"context"
	"time"
)

// Within is [Deadline] for an actor whose wait for the store can be ended early.
func Within(life context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(life, 8*time.Second)
}

// Learned returns a region's lesson, from a store that keeps them.
func Learned(ctx context.Context, s Store, key Key) ([]byte, error) {
	if s, ok := s.(interface {
		Learned(context.Context, Key) ([]byte, error)
	}); ok {
		return s.Learned(ctx, key)
	}
	return nil, nil
}

// Retire gives a region up, in a store that lists them.
func Retire(ctx context.Context, s Store, fence Fence) error {
	if s, ok := s.(interface {
		Retire(context.Context, Fence) error
	}); ok {
		return s.Retire(ctx, fence)
	}
	return nil
}
