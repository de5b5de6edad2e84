package sqlite

// MergeShelves relies on SQLite to leave each shelf at the first row that the limit has no room for.
func (*database) MergeShelves(shelves, where, order, limit string) string {
	return "player IN (SELECT player FROM ratings WHERE shelf IN (" + shelves + ") AND " + where + order +
		" LIMIT " + limit + ")"
}
