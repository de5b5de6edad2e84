package store

import (
	"context"
)

// Within bounds one call to a store by [Patience]. The end of life ends it sooner.
func Within(life context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(life, Patience)
}
