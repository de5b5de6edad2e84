package region

// Gauges are a core's figures of the moment.
type Gauges struct {
	// Live counts the tickets that have not ended, and Tickets and Players those that search.
	// One in several queues is live in just one of them.
	Live, Tickets, Players int
	// Shared counts the tickets that list their queues, whatever their state.
	Shared     int
	Broadcasts int            // so far
	ByRule     map[string]int // see [domain.RegionStats.HeldBack]
	// Due is the first tick that may have anything to do, or [search.Never].
	Due int64
	// Idle means that the region holds nothing that the store lacks, and nobody watches it.
	Idle bool
}

// Gauges is for the end of a round.
func (c *Core) Gauges() Gauges {
	return Gauges{
		Live: len(c.tickets) - len(c.shared.visiting), Tickets: c.queue.Len(), Players: c.players,
		Shared: len(c.shared.tickets), Broadcasts: c.bands.Broadcasts(),
		ByRule: c.survey.byRule, Due: c.nextDue(), Idle: c.holdsNothing() && !c.bands.Watched(),
	}
}

func (c *Core) holdsNothing() bool { return len(c.tickets)+len(c.forming)+len(c.running) == 0 }
