package actors

// Sleepless returns the options of the twin, in which no anchor ever sleeps.
func (o Options) Sleepless() Options {
	o.sleepless = true
	return o
}

// Probed returns options under which every actor calls probe before each piece of work.
func (o Options) Probed(probe func(kind string)) Options {
	o.probe = probe
	return o
}
