package domain

import (
	"maps"
	"slices"
)

// RememberAvoidTag adds the tag that avoid.tag names to a normalised ticket's AvoidTags, if the ticket has that list.
func (q *Queue) RememberAvoidTag(t *TicketRequest) {
	name := Fold(q.Avoid.Tag)
	hasList := func(p Player) bool { return len(p.Tags[name].Values) > 0 }
	if len(t.Tags[name].Values) > 0 || slices.ContainsFunc(t.Players, hasList) {
		t.AvoidTags = q.avoidTags(t)
	}
}

// avoidTags names a ticket's tags that hold ids to avoid: those that did when they were given, and the queue's now.
func (q *Queue) avoidTags(t *TicketRequest) []string {
	name := Fold(q.Avoid.Tag)
	if name == "" || slices.Contains(t.AvoidTags, name) {
		return t.AvoidTags
	}
	return append(slices.Clip(t.AvoidTags), name)
}

// WithoutAvoids returns a normalised ticket as it may be shown to those who are not to know who avoids whom.
func (q *Queue) WithoutAvoids(t TicketRequest) TicketRequest {
	private := q.avoidTags(&t)
	t.Avoid, t.AvoidTags = nil, nil
	t.Tags = withoutTags(t.Tags, private...)
	t.Players = slices.Clone(t.Players)
	for i := range t.Players {
		t.Players[i].Avoid = nil
		t.Players[i].Tags = withoutTags(t.Players[i].Tags, private...)
	}
	return t
}

func errReadsAvoids(tag string) *Error {
	return ErrInvalid.Errorf("%q holds the ids to avoid, which no other rule may read", tag)
}

// withoutTags returns tags itself if it has none of the names.
func withoutTags(tags map[string]Tag, names ...string) map[string]Tag {
	for _, name := range names {
		if _, ok := tags[name]; ok {
			tags = maps.Clone(tags)
			delete(tags, name)
		}
	}
	return tags
}
