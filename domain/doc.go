// Package domain is Muster's vocabulary: players, tickets, matches, rules and
// errors. Its types are the JSON of the HTTP API and the values of the Go API.
//
// Nothing here, or in the packages below it, knows of actors, clocks or I/O.
package domain

// Limits on what a ticket may hold.
const (
	MaxMMR          = 5000
	MaxLatencyMS    = 1000
	MaxTeamSize     = 8
	MaxNameBytes    = 128      // an id or a name
	MaxRequestBytes = 64 << 10 // a request body or a trace line
	MaxRegions      = 256      // in one queue
	MaxRulesBytes   = 1 << 20
)
