// Package view says what each audience may see of a ticket or a match.
//
// A view is built field by field, and never copied whole and then blanked, so a
// new field stays hidden until it is listed here. Only the API key's answers have
// no view. A view shares memory with its record. The package knows nothing of HTTP or of the engine.
package view

// An Audience is those who are shown records for one purpose. Each field lets it see what some others may not.
type Audience struct {
	mmr  bool
	tags bool // and requirements
	data bool
	// avoids is set if it may know who avoids whom.
	avoids bool
	// connection is the way to a match's server, and joinSecrets are each player's own.
	connection  bool
	joinSecrets bool
}

// The audiences that see every ticket or match. A token's depends on its queue: see [Token].
var (
	// ReadKey is dashboards and support staff.
	ReadKey = Audience{mmr: true, tags: true, data: true}
	// Events is the backend's stream, which tends to end up in logs.
	Events = Audience{mmr: true, tags: true, data: true, avoids: true, connection: true}
	// EventsWithSecrets is that stream for a backend that hands players their join secrets.
	EventsWithSecrets = Audience{mmr: true, tags: true, data: true, avoids: true, connection: true, joinSecrets: true}
	// Webhook is a placement webhook, and a game server through Agones. It is sent matches alone.
	Webhook = Audience{mmr: true, tags: true, data: true, connection: true}
)

// SeesAvoids reports whether the audience may know who avoids whom. A view does not know
// which tags hold such lists, so take those out of a ticket for an audience that may not.
func (a Audience) SeesAvoids() bool { return a.avoids }

// each leaves a nil list nil.
func each[T any](items []T, view func(T) T) []T {
	if items == nil {
		return nil
	}
	views := make([]T, len(items))
	for i, item := range items {
		views[i] = view(item)
	}
	return views
}

// optional is [each] for a value that may be missing.
func optional[T any](item *T, view func(T) T) *T {
	if item == nil {
		return nil
	}
	return new(view(*item))
}
