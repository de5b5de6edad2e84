package domain

// Cost is what a line-up's flaws weigh, in the units of the search that found it.
type Cost struct {
	MMR     float64 `json:"mmr"`      // distance from the line-up's mean
	Latency float64 `json:"latency"`  // likewise
	Roles   float64 `json:"roles"`    // players off their role
	Parties float64 `json:"parties"`  // parties that face smaller ones
	TeamGap float64 `json:"team_gap"` // between the teams' mean MMR
	Credit  float64 `json:"credit"`   // earned by waiting, and set against the rest
}

// Price is the sum of the flaws.
func (c Cost) Price() float64 { return c.MMR + c.Latency + c.Roles + c.Parties + c.TeamGap }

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
}

var defaultCredit = CreditRules{
	MMRUnit: 60, LatencyUnit: 12, GapUnit: 10,
	Secondary: 2, Autofill: 6, UnevenParties: 25, UnevenAutofill: 0.5,
	Exponent: 1.5, Nearest: 60,
}
