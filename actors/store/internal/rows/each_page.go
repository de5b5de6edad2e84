package rows

import (
	"context"
	"fmt"
)

// eachPage is how a migration reads the records that meet a condition. It leaves damaged ones to their next reader.
func eachPage[R any](ctx context.Context, q Querier, t table, condition string, visit func([]*R) error) error {
	query := fmt.Sprintf("%s WHERE %s AND id > $1 ORDER BY id LIMIT %d", t.all, condition, upgradePage)
	for after := ""; ; {
		found, err := Collect(ctx, q, (*stored).fields, query, after)
		if err != nil || len(found) == 0 {
			return err
		}
		var page []*R
		for _, row := range found {
			if record, damage := decode[R](row); damage == nil {
				page = append(page, record)
			}
		}
		if err := visit(page); err != nil {
			return err
		}
		after = found[len(found)-1].id
	}
}
