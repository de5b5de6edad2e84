package domain

import (
	"maps"
	"slices"
	"strings"
)

// roleAliases are the other names of the built-in roles.
var roleAliases = map[string]string{
	"jungle": "jgl", "jg": "jgl", "middle": "mid", "bottom": "bot", "adc": "bot", "support": "sup", "utility": "sup",
}

// RoleNames lists the roles of all the queue's teams, each once.
func (q *Queue) RoleNames() []string {
	var names []string
	for side := range q.eachSide {
		for _, role := range side.Roles {
			if !slices.Contains(names, role) {
				names = append(names, role)
			}
		}
	}
	return names
}

// seatRoles lists every role, perhaps more than once. For most queues it costs nothing.
func (q *Queue) seatRoles() []string {
	if len(q.Sides) == 0 {
		return q.Roles
	}
	return q.RoleNames()
}

func (q *Queue) hasRoles() bool { return len(q.seatRoles()) > 0 }

// Fit says how a normalised player's picks suit a seat. A seat with no role suits anyone.
func (p *Player) Fit(role string) Fit {
	switch {
	case role == "" || p.PrimaryRole == role || p.PrimaryRole == RoleFill || slices.Contains(p.Roles, role):
		return FitPrimary
	case p.SecondaryRole == role || p.SecondaryRole == RoleFill:
		return FitSecondary
	}
	return FitAutofill
}

// MMRAs returns an admitted player's rating in a seat of the given role.
func (p *Player) MMRAs(role string) float64 {
	if mmr, ok := p.RoleMMR[role]; ok {
		return mmr
	}
	return *p.MMR
}

// FillMMR gives a normalised player who has no MMR their stored ratings. It asks
// for each role's under rating_by_role, and otherwise for that of the empty role.
func (q *Queue) FillMMR(p *Player, stored func(role string) float64) {
	switch {
	case p.MMR != nil:
	case q.RatingByRole:
		q.rateOtherRoles(p, stored)
	default:
		p.MMR = new(stored(""))
	}
}

// rateOtherRoles completes RoleMMR, in a new map, and makes MMR follow it.
func (q *Queue) rateOtherRoles(p *Player, rating func(role string) float64) {
	ratings := map[string]float64{}
	maps.Copy(ratings, p.RoleMMR)
	for _, role := range q.RoleNames() {
		if _, ok := ratings[role]; !ok {
			ratings[role] = rating(role)
		}
	}
	p.RoleMMR = ratings
	mean, _ := q.meanOverPicks(p)
	p.MMR = &mean
}

// meanOverPicks averages RoleMMR over the picks that it has, and names one that it lacks.
func (q *Queue) meanOverPicks(p *Player) (mean float64, lacking string) {
	var sum, n float64
	for _, role := range q.RoleNames() {
		mmr, rated := p.RoleMMR[role]
		switch {
		case p.Fit(role) == FitAutofill:
		case rated:
			sum += mmr
			n++
		case lacking == "" || role == p.PrimaryRole || role == p.SecondaryRole:
			lacking = role
		}
	}
	return sum / max(n, 1), lacking
}

// CheckPartySpread returns an error if a party is past max_party_spread. It passes over players with no MMR yet.
func (q *Queue) CheckPartySpread(players []Player) error {
	if q.MaxPartySpread == nil {
		return nil
	}
	low, high := float64(unbounded), float64(-unbounded)
	for i := range players {
		if mmr := players[i].MMR; mmr != nil {
			low, high = min(low, *mmr), max(high, *mmr)
		}
	}
	if high-low > *q.MaxPartySpread {
		return ErrInvalid.Errorf("their MMR runs from %.6g to %.6g, and this queue's max_party_spread is %v",
			low, high, *q.MaxPartySpread).In("players")
	}
	return nil
}

func (q *Queue) normaliseRoles(p *Player) (err *Error) {
	known := q.seatRoles()
	if len(known) == 0 {
		p.PrimaryRole, p.SecondaryRole, p.Roles = "", "", nil
		return nil
	}
	if len(p.Roles) > 0 {
		if err := q.normaliseRoleSet(p, known); err != nil {
			return err.In("roles")
		}
	} else {
		p.PrimaryRole, err = q.role(known, p.PrimaryRole)
		if err != nil {
			return err.In("primary_role")
		}
	}
	if strings.TrimSpace(p.SecondaryRole) == "" {
		p.SecondaryRole = ""
		return nil
	}
	p.SecondaryRole, err = q.role(known, p.SecondaryRole)
	return err.in("secondary_role")
}

func (q *Queue) normaliseRoleSet(p *Player, known []string) *Error {
	switch {
	case q.Search != SearchCredit:
		return q.errBaseline()
	case strings.TrimSpace(p.PrimaryRole) != "":
		return ErrInvalid.Errorf("stands in place of primary_role; give only one of them")
	}
	var picks []string
	for _, name := range p.Roles {
		role, err := q.role(known, name)
		if err != nil {
			return err
		}
		if !slices.Contains(picks, role) {
			picks = append(picks, role)
		}
	}
	if slices.Contains(picks, RoleFill) {
		p.PrimaryRole, p.Roles = RoleFill, nil
	} else {
		p.PrimaryRole, p.Roles = "", picks
	}
	return nil
}

func (q *Queue) role(known []string, name string) (string, *Error) {
	if role, ok := spelling(known, name); ok {
		return role, nil
	}
	folded := strings.ToLower(canonical(name))
	if role, ok := spelling(known, roleAliases[folded]); ok {
		return role, nil
	}
	switch folded {
	case RoleFill:
		return RoleFill, nil
	case "":
		return "", ErrInvalid.Errorf("is missing; pick one of %s, or fill", strings.Join(q.RoleNames(), ", "))
	}
	return "", notOneOf(name, q.RoleNames())
}

// normaliseRoleMMR spells the roles as the rules do, and makes MMR the mean over the
// picks. An MMR that was given, and is not that mean, rates the roles left out.
func (q *Queue) normaliseRoleMMR(p *Player, limits Range) *Error {
	known := q.seatRoles()
	switch {
	case len(known) == 0 && p.MMR != nil:
		p.RoleMMR = nil
		return nil
	case len(known) == 0:
		return ErrInvalid.Errorf("this queue has no roles; give mmr")
	case q.Search != SearchCredit:
		return q.errBaseline()
	}
	ratings := make(map[string]float64, len(p.RoleMMR))
	for _, name := range slices.Sorted(maps.Keys(p.RoleMMR)) {
		role, err := q.role(known, name)
		if err != nil || role == RoleFill {
			return notOneOf(name, q.RoleNames())
		}
		if _, twice := ratings[role]; twice {
			return ErrInvalid.Errorf("is given twice").In(role)
		}
		ratings[role] = p.RoleMMR[name]
		if !limits.hasMMR(ratings[role]) {
			return limits.errMMR(ratings[role]).In(role)
		}
	}
	p.RoleMMR = ratings
	mean, lacking := q.meanOverPicks(p)
	switch {
	case p.MMR != nil && (*p.MMR != mean || lacking != ""):
		given := *p.MMR
		q.rateOtherRoles(p, func(string) float64 { return given })
	case lacking == "":
		p.MMR = &mean
	case !q.RatingByRole:
		return ErrInvalid.Errorf("lacks %s, which the player picks; add it, or give mmr for the roles left out", lacking)
	}
	return nil
}
