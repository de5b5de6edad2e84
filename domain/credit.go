package domain

import "math"

// Cost is what a line-up's flaws weigh, in the units of the search that found it.
type Cost struct {
	MMR     float64 `json:"mmr"`      // distance from the line-up's mean
	Latency float64 `json:"latency"`  // likewise
	Roles   float64 `json:"roles"`    // players off their role
	Parties float64 `json:"parties"`  // parties that face smaller ones
	TeamGap float64 `json:"team_gap"` // between the teams' mean MMR
	Credit  float64 `json:"credit"`   // earned by waiting, and set against the rest

	Lanes       float64 `json:"lanes,omitempty"`       // between direct opponents
	Constraints float64 `json:"constraints,omitempty"` // those with a cost
	OpenSeats   float64 `json:"open_seats,omitempty"`  // in a short match
}

// Price is the sum of the flaws.
func (c Cost) Price() float64 {
	return c.MMR + c.Latency + c.Roles + c.Parties + c.TeamGap + c.Lanes + c.Constraints + c.OpenSeats
}

// Rounded keeps three decimals of each part, which is all that a reader wants.
func (c Cost) Rounded() Cost {
	parts := [...]*float64{
		&c.MMR, &c.Latency, &c.Roles, &c.Parties, &c.TeamGap, &c.Credit, &c.Lanes, &c.Constraints, &c.OpenSeats,
	}
	for _, part := range parts {
		*part = math.Round(*part*1000) / 1000
	}
	return c
}

// CreditRules are the prices of the credit search.
type CreditRules struct {
	MMRUnit        float64 `yaml:"mmr_unit" range:"0.01,1e9"`
	LatencyUnit    float64 `yaml:"latency_unit" range:"0.01,1e9"`
	GapUnit        float64 `yaml:"gap_unit" range:"0.01,1e9"`
	Secondary      float64 `yaml:"secondary" range:"0,1e6"`
	Autofill       float64 `yaml:"autofill" range:"0,1e6"`
	UnevenParties  float64 `yaml:"uneven_parties" range:"0,1e6"`
	UnevenAutofill float64 `yaml:"uneven_autofill" range:"0,1e6"`
	Exponent       float64 `yaml:"exponent" range:"0.1,4"`
	Nearest        int     `yaml:"nearest" range:"16,1000"`
	Lanes          float64 `yaml:"lanes" range:"0,1e6"`
	LatencyGap     float64 `yaml:"latency_gap" range:"0,1e6"`
	PartySpread    float64 `yaml:"party_spread" range:"0,1e6"`
	Newcomers      float64 `yaml:"newcomers" range:"0,1e6"`
	OpenSeats      float64 `yaml:"open_seats" range:"0,1e6"`
	Worth          float64 `yaml:"worth" range:"0,1"`
}

var defaultCredit = CreditRules{
	MMRUnit: 60, LatencyUnit: 11, GapUnit: 7,
	Secondary: 2.6, Autofill: 7.5, UnevenParties: 25, UnevenAutofill: 0.5,
	Exponent: 1.5, Nearest: 60,
	Lanes: 0.42, LatencyGap: 0.5, PartySpread: 0.25, Newcomers: 1, OpenSeats: 8, Worth: 0.63,
}
