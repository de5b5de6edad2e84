// Package domain is Muster's vocabulary: players, tickets, matches, rules and
// errors. Its types are the JSON of the HTTP API and the values of the Go API.
//
// Nothing here, or in the packages below it, knows of actors, clocks or I/O.
//
// Later releases keep the names that the manual shows, and the types, fields and constants that those expose.
// The rest serves Muster's other folders, and may change.
package domain

// Limits on what a ticket and the rules may hold.
const (
	MaxMMR          = 5000
	MaxLatencyMS    = 1000
	MaxSeats        = 200 // in a match, and so its teams too
	MaxTeamSize     = 8   // under the classic and narrowing searches
	MaxPartySize    = 16
	MaxRoles        = 8   // names in one queue
	MaxSites        = 64  // in one queue, and in one player's pings
	MaxTags         = 16  // of one player or ticket
	MaxTagValues    = 100 // in a list: a tag, a requirement or the ids to avoid
	MaxConstraints  = 32
	MaxDataDepth    = 256      // of lists and objects, in data or a connection
	MaxNameBytes    = 128      // an id or a name
	MaxRequestBytes = 64 << 10 // a request body or a trace line
	MaxRegions      = 256      // in one queue
	MaxRulesBytes   = 1 << 20
)
