package store

import (
	"context"
)

// Within is [Deadline] for an actor whose wait for the store can be ended early.
func Within(life context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(life, Patience)
}
