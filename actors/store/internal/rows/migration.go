package rows

import (
	"context"
	"fmt"
)

// A Migration takes a store to the next format.
type Migration struct {
	// Schema changes the tables.
	Schema string
	// Records, if set, moves or changes records. It writes as the present code does, so it sees the present tables.
	Records func(context.Context, Querier) error
}

// MoveRecords finishes some migrations, in the transaction that has just run all their schemas.
func MoveRecords(ctx context.Context, q Querier, steps []Migration) error {
	for _, step := range steps {
		if step.Records == nil {
			continue
		}
		if err := step.Records(ctx, q); err != nil {
			return err
		}
	}
	return nil
}

// TooNew is the error for a store whose format is past the last that this release knows.
func TooNew(format, last int) error {
	const advice = "use the release that wrote it, or a later one"
	return fmt.Errorf("it has format %d, and this release reads up to format %d; %s", format, last, advice)
}
