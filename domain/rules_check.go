package domain

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

const maxQueues = 256

// Check returns an [Error] that names the first key with a wrong value.
func (r Rules) Check() error {
	if len(r.Queues) == 0 || len(r.Queues) > maxQueues {
		return ErrInvalid.Errorf("there are %d; there must be from 1 to %d", len(r.Queues), maxQueues).In("queues")
	}
	if err := checkNames(r.Names(), false); err != nil {
		return err.In("queues")
	}
	for _, name := range r.Names() {
		if err := r.Queues[name].check(); err != nil {
			return err.In("queues." + name)
		}
	}
	return r.checkPools()
}

func (q *Queue) check() *Error {
	if q == nil {
		return ErrInvalid.Errorf("is nil; start from DefaultQueue")
	}
	if err := checkBounds(reflect.ValueOf(*q)); err != nil {
		return err
	}
	for _, check := range []func() *Error{
		q.checkShape, q.checkShortStarts, q.checkLimits, q.checkRegions, q.checkSites, q.checkConstraints, q.checkSearch,
		q.checkExactTags, q.checkPartyTags, q.Cooldown.checkLadder, q.checkTiers, q.checkShow,
	} {
		if err := check(); err != nil {
			return err
		}
	}
	if q.RatingPool != "" {
		if err := checkName(q.RatingPool); err != nil {
			return err.In("rating_pool")
		}
	}
	switch {
	case q.Timeout <= q.Tick:
		return ErrInvalid.Errorf("%v is not longer than a tick, so no ticket would be searched", q.Timeout).In("timeout")
	case q.RatingByRole && !q.hasRoles():
		return ErrInvalid.Errorf("needs a queue with roles").In("rating_by_role")
	}
	return nil
}

func (q *Queue) checkLimits() *Error {
	return cmp.Or(
		q.MMRWindow.checkSteps(rising).in("mmr_window"),
		q.LatencyWindow.checkSteps(rising).in("latency_window"),
		q.ExtraPing.checkMaximum().in("extra_ping"),
		q.MaxPing.checkMaximum().in("max_ping"),
		q.MaxTeamGap.checkMaximum().in("max_team_gap"),
		q.MaxLaneGap.checkMaximum().in("max_lane_gap"),
		q.MaxPartyDifference.checkMaximum().in("max_party_difference"),
	)
}

// checkSearch keeps the baselines as they were published.
func (q *Queue) checkSearch() *Error {
	if q.Search == SearchCredit {
		return nil
	}
	if q.Search == SearchNarrowing && (q.Teams != 1 || q.MaxParty != 1) {
		return ErrInvalid.Errorf("narrowing needs teams: 1 and max_party: 1").In("search")
	}
	for _, key := range []struct {
		name string
		used bool
	}{
		{"sides", len(q.Sides) > 0}, {"sites", len(q.Sites) > 0},
		{"min_teams", q.MinTeams != nil}, {"min_team_size", q.MinTeamSize != nil},
		{"max_team_gap", q.MaxTeamGap != nil}, {"max_lane_gap", q.MaxLaneGap != nil},
		{"max_party_difference", q.MaxPartyDifference != nil}, {"relax_by", q.RelaxBy == RelaxByNewest},
		{"exact_tags", len(q.ExactTags) > 0}, {"party_tags", len(q.PartyTags) > 0},
		{"constraints", len(q.Constraints) > 0}, {"rematch", q.Rematch.Last > 0},
		{"avoid", q.Avoid.Within == WithinTeam || q.Avoid.Until > 0 || q.Avoid.Tag != ""},
		{"rating_by_role", q.RatingByRole}, {"backfill", q.Backfill.Auto > 0},
	} {
		if key.used {
			return q.errBaseline().In(key.name)
		}
	}
	switch {
	case q.Teams > 2:
		return ErrInvalid.Errorf("search: %s makes at most 2 teams; use search: credit", q.Search).In("teams")
	case q.Seats() > MaxTeamSize:
		return ErrInvalid.Errorf("search: %s makes teams of at most %d; use search: credit",
			q.Search, MaxTeamSize).In(sizeKey(q.Roles))
	}
	return nil
}

func (q *Queue) errBaseline() *Error {
	return ErrInvalid.Errorf("cannot be honoured by search: %s; it needs search: credit", q.Search)
}

func (q *Queue) checkRegions() *Error {
	switch {
	case len(q.Regions) > MaxRegions:
		return tooMany(len(q.Regions), MaxRegions).In("regions")
	case len(q.Bands.Ranges) > MaxRegions:
		return tooMany(len(q.Bands.Ranges), MaxRegions).In("bands.ranges")
	}
	ranged := slices.Sorted(maps.Keys(q.Bands.Ranges))
	if err := checkNames(q.Regions, false); err != nil {
		return err.In("regions")
	}
	if err := checkNames(ranged, false); err != nil {
		return err.In("bands.ranges")
	}
	listed := map[string]bool{}
	for _, region := range q.Regions {
		listed[Fold(region)] = true
	}
	for _, region := range ranged {
		r := q.Bands.Ranges[region]
		if len(listed) > 0 && !listed[Fold(region)] {
			return ErrInvalid.Errorf("is not one of the queue's regions").In("bands.ranges." + region)
		}
		if err := checkBounds(reflect.ValueOf(r)); err != nil {
			return err.In("bands.ranges." + region)
		}
		if r.MinMMR > r.MaxMMR || r.MinLatencyMS > r.MaxLatencyMS {
			return ErrInvalid.Errorf("a minimum is above its maximum").In("bands.ranges." + region)
		}
	}
	return nil
}

// in is [Error.In] for what may be no error.
func (e *Error) in(field string) *Error {
	if e == nil {
		return nil
	}
	return e.In(field)
}
