package postgres

// MergeShelves limits each shelf by itself, since PostgreSQL would otherwise sort all of them.
func (*database) MergeShelves(shelves, where, first string) string {
	return "SELECT player FROM unnest(ARRAY[" + shelves + "]::bigint[]) AS wanted, " +
		"LATERAL (SELECT place, player FROM ratings WHERE shelf = wanted AND " + where + first + ") AS tops" + first
}
