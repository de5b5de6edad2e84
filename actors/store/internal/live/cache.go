package live

import "maps"

// A cache has records of one kind that are not live, by id, until they are released.
type cache[R any] map[string]cached[R]

type cached[R any] struct {
	// record is nil if the store has none.
	record *R
	// commit is the number of the one that made it, or 0 if it was read from the database.
	commit int64
}

func (c cache[R]) get(id string) (record *R, held bool) {
	entry, held := c[id]
	return entry.record, held
}

func (c cache[R]) put(id string, record *R, commit int64) { c[id] = cached[R]{record, commit} }

// release drops the records whose commit is no later than a given one.
func (c cache[R]) release(through int64) {
	maps.DeleteFunc(c, func(_ string, entry cached[R]) bool { return entry.commit <= through })
}
