package domain

import (
	"fmt"
	"slices"
)

// The parts of a ticket that a queue's Show may name.
const (
	ShowMMR  = "mmr"
	ShowTags = "tags" // and requirements
	ShowData = "data"
)

// Shows reports whether a ticket's players may see a part of it, their party mates' too.
func (q *Queue) Shows(part string) bool {
	return slices.ContainsFunc(q.Show, func(listed string) bool { return sameName(part, listed) })
}

func (q *Queue) checkShow() *Error {
	parts := []string{ShowMMR, ShowTags, ShowData}
	for i, listed := range q.Show {
		if _, known := spelling(parts, listed); !known {
			return notOneOf(listed, parts).In(fmt.Sprintf("show[%d]", i))
		}
	}
	return nil
}
