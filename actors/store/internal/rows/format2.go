package rows

import "context"

// fromFormat2 are the changes that the records of format 2 need, in order. They run on the present tables.
var fromFormat2 = []func(context.Context, Querier) error{
	listUnmatched2,
	markTimedOut2,
	forgetErased2,
	dropStarts2,
	rememberAvoidTags,
}

// FromFormat2 brings the records of format 2 up to date. It is for a migration's transaction.
func FromFormat2(ctx context.Context, q Querier) error {
	for _, change := range fromFormat2 {
		if err := change(ctx, q); err != nil {
			return err
		}
	}
	return nil
}
