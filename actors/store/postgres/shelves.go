package postgres

// MergeShelves limits each shelf by itself, since PostgreSQL would otherwise sort all of them. The array, and a limit
// that the planner cannot see, keep it to the indexes while it has no statistics, as after an import.
func (*database) MergeShelves(shelves, where, order, limit string) string {
	first := order + " LIMIT (SELECT " + limit + "::bigint)"
	return "player = ANY (ARRAY(SELECT player FROM unnest(ARRAY[" + shelves + "]::bigint[]) AS wanted, " +
		"LATERAL (SELECT place, player FROM ratings WHERE shelf = wanted AND " + where + first + ") AS tops" + first + "))"
}
