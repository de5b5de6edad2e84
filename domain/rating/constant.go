package rating

// A constant is a number of the adaptive model that each pool learns for itself, by a Kalman filter of its own.
type constant struct {
	prior Estimate
	// drift is the variance that it gains with each game that bears on it, so that it never stops learning.
	drift     float64
	low, high float64
}

var (
	// slope multiplies a lead in skill, to give the log odds of a win.
	slope = constant{prior: Estimate{1, 0.04}, drift: 1e-5, low: 0.25, high: 2}
	// volatility is the logarithm of how fast skills change, against usualDrift.
	volatility = constant{prior: Estimate{0, 0.3}, drift: 1e-4, low: -1, high: 3}
	// start is a newcomer's skill.
	start = constant{prior: Estimate{0, 0.1}, drift: 1e-4, low: -6, high: 6}
	// marginWeight is how much a margin scales a move.
	marginWeight = constant{prior: Estimate{0.6, 0.04}, drift: 1e-6, low: 0, high: 1}
	// performanceWeight is how much a performance tells. It may dip below 0, so that noise alone does not hold
	// it above.
	performanceWeight = constant{prior: Estimate{0, 0.003}, drift: 1e-6, low: -0.1, high: 1}
	// bonus is the edge of a side, or of parties.
	bonus = constant{prior: Estimate{0, 0.04}, drift: 1e-6, low: -3, high: 3}
	// sizeBonus is the edge of each doubling of a team's size.
	sizeBonus = constant{prior: Estimate{0, 0.5}, drift: 1e-5, low: -10, high: 10}
	// coopBonus is the edge of a lone team over its fixed opponent: how easy the game is.
	coopBonus = constant{prior: Estimate{0, 0.5}, drift: 1e-4, low: -30, high: 30}
)

// An Estimate is a pool's belief about one constant. The zero value stands for the belief before any game.
type Estimate struct {
	Value    float64 `json:"value"`
	Variance float64 `json:"variance"`
}

func (c *constant) value(e Estimate) float64 {
	if e.Variance == 0 {
		return c.prior.Value
	}
	return e.Value
}

// A lesson is what one game says of a constant: the slope and the curvature of the game's log likelihood.
type lesson struct{ gradient, information float64 }

// leastInformation tells a game that has no bearing on a constant from one that has.
const leastInformation = 1e-12

func (c *constant) learn(e *Estimate, l lesson) {
	if l.information <= leastInformation {
		return
	}
	if e.Variance == 0 {
		*e = c.prior
	}
	e.Variance += c.drift
	e.Variance /= 1 + e.Variance*l.information
	e.Value = within(e.Value+e.Variance*l.gradient, c.low, c.high)
}
