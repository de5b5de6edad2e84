package search

import (
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/reach"
)

// These count for each player of a party in the choice of who plays, and are no part of the price.
const crowdToll, scarcityRebate = 12, 2

// passOverParties has a solo in a crowd of solos prefer its like. Parties go
// first there, and those that are left would seldom find a rival in its line-up.
func passOverParties(r *reach.Reach) {
	if r.Whole || r.Candidates[0].Size > 1 || 3*countParties(r.Candidates) >= len(r.Candidates) {
		return
	}
	for i := range r.Candidates {
		if r.Candidates[i].Size > 1 {
			r.Candidates[i].Toll += crowdToll
		}
	}
}

// favourParties prefers them where they outnumber solos, since the last parties can play only if solos are left.
func (s *survey) favourParties() {
	if 2*countParties(s.Candidates) <= len(s.Candidates) {
		return
	}
	for i := range s.Candidates {
		if s.Candidates[i].Size > 1 {
			s.Candidates[i].Toll -= scarcityRebate
			s.Costs[i] -= scarcityRebate
		}
	}
}

func countParties(candidates []draft.Candidate) (parties int) {
	for i := range candidates {
		if candidates[i].Size > 1 {
			parties++
		}
	}
	return parties
}
