package domain

// EventDelivery tells how a receiver of events is keeping up.
type EventDelivery struct {
	// LagS is the age of the oldest event that it has yet to take.
	LagS float64 `json:"lag_s"`
	// Failing is set once three tries in a row have failed.
	Failing bool `json:"failing"`
}
