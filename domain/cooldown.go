package domain

import "time"

// CooldownRules set the penalty for failing a ready check.
type CooldownRules struct {
	First  time.Duration `yaml:"first" range:"0s,720h"`
	Growth float64       `yaml:"growth" range:"1,100"` // factor on each repeat
	Max    time.Duration `yaml:"max" range:"0s,720h"`
	// Forget is how long after a cooldown ends the next offence is a first again.
	Forget time.Duration `yaml:"forget" range:"0s,8760h"`
}
