package population

import "time"

// Steady is an ordinary hour of a healthy queue.
func Steady() Stream {
	return Stream{Profile: Default(), Duration: 20 * time.Minute, Traffic: Traffic{PerSecond: 25}}
}

// Peak is the busiest minutes of a large game.
func Peak() Stream {
	return Stream{Profile: Default(), Duration: 2 * time.Minute, Traffic: Traffic{PerSecond: 1000}}
}

// Backlog is a crowd that queues at one moment, as after an outage.
func Backlog() Stream { return Stream{Profile: Default(), Traffic: Traffic{Backlog: 100_000}} }

// Drift is a busy queue whose centre climbs by 1,000 MMR during the run.
func Drift() Stream {
	return Stream{Profile: Default(), Duration: 5 * time.Minute, Traffic: Traffic{PerSecond: 250, DriftMMR: 1000}}
}
