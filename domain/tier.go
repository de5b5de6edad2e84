package domain

import "fmt"

// maxTiers is the most that a ladder may have.
const maxTiers = 100

// A Tier is a named stretch of a ladder, which reaches up to the next one.
type Tier struct {
	Name string  `yaml:"name" json:"name"`
	From float64 `yaml:"from" json:"from"`
}

func (q *Queue) checkTiers() *Error {
	if len(q.Tiers) > maxTiers {
		return tooMany(len(q.Tiers), maxTiers).In("tiers")
	}
	var names []string
	for i, tier := range q.Tiers {
		names = append(names, tier.Name)
		err := checkNames(names, false).in("name")
		switch {
		case err != nil:
		case !(tier.From >= 0 && tier.From <= MaxMMR):
			err = ErrInvalid.Errorf("%v is not from 0 to %d", tier.From, MaxMMR).In("from")
		case i > 0 && tier.From <= q.Tiers[i-1].From:
			below := q.Tiers[i-1]
			err = ErrInvalid.Errorf("%v is not above %s, at %v; list the lowest tier first",
				tier.From, below.Name, below.From).In("from")
		}
		if err != nil {
			return err.In(fmt.Sprintf("tiers[%d]", i))
		}
	}
	return nil
}
