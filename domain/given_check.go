package domain

import (
	"fmt"
	"slices"
)

// NormaliseMatch checks a request against the shape of its queue, and against none of the rules on who may meet.
// It returns a copy with every name in the rules' spelling, and every side, role and fit filled in. Places has each
// team's index in [Queue.Shape].
func (r Rules) NormaliseMatch(given MatchRequest) (m MatchRequest, places []int, err error) {
	m = given.Clone()
	m.TeamGap, m.Cost = 0, nil
	if m.Rated != nil && *m.Rated {
		m.Rated = nil
	}
	name, q, err := r.Queue(m.Queue)
	if err != nil {
		return m, nil, err
	}
	m.Queue = name
	m.Region, err = q.Region(m.Region)
	if err != nil {
		return m, nil, err
	}
	places, wrong := q.normaliseMatch(&m)
	if wrong != nil {
		return m, nil, wrong
	}
	return m, places, nil
}

func (q *Queue) normaliseMatch(m *MatchRequest) (places []int, err *Error) {
	if m.ID != "" {
		if err := checkNewID(m.ID); err != nil {
			return nil, err.In("id")
		}
	}
	m.Site, err = q.givenSite(m.Site)
	if err != nil {
		return nil, err.In("site")
	}
	shape := q.Shape()
	fewestTeams := min(len(shape), loosest(q.MinTeams, len(shape)))
	if len(m.Teams) < fewestTeams || len(m.Teams) > len(shape) {
		return nil, ErrInvalid.Errorf("there are %d; a match of this queue has %s",
			len(m.Teams), countFrom(fewestTeams, len(shape))).In("teams")
	}
	places, err = placesOf(m.Teams, shape)
	if err != nil {
		return nil, err
	}
	seen, parties := attendance{}, map[string]int{}
	for i := range m.Teams {
		team := &m.Teams[i]
		*team = GivenTeam{Name: shape[places[i]].Name, Players: team.Players}
		err = q.normaliseTeam(team, shape[places[i]], m.Site, seen)
		if err == nil {
			err = checkGivenParties(team, parties)
		}
		if err != nil {
			return nil, err.In(fmt.Sprintf("teams[%d]", i))
		}
	}
	return places, q.checkHeadCount(len(seen)).in("teams")
}

func (q *Queue) givenSite(name string) (string, *Error) {
	site, known := q.Site(name)
	switch {
	case len(q.Sites) == 0 && name == "":
		return "", nil
	case len(q.Sites) == 0:
		return "", ErrInvalid.Errorf("this queue has no sites")
	case name == "":
		return "", ErrInvalid.Errorf("is missing; this queue has sites, so name the one that the match is played at")
	case !known:
		return "", notOneOf(name, q.Sites)
	}
	return site, nil
}

// placesOf gives the teams that name a side one of its places in a shape, and the others those that are left.
func placesOf(teams []GivenTeam, shape []TeamShape) ([]int, *Error) {
	places := slices.Repeat([]int{-1}, len(teams))
	firstFree := func(side string) int {
		for place := range shape {
			if !slices.Contains(places, place) && (side == "" || sameName(shape[place].Name, side)) {
				return place
			}
		}
		return -1
	}
	for i, team := range teams {
		if team.Name == "" {
			continue
		}
		places[i] = firstFree(team.Name)
		if places[i] < 0 {
			err := ErrInvalid.Errorf("this queue has no side %.*q, or no more teams of it", MaxNameBytes, team.Name)
			return nil, err.In(fmt.Sprintf("teams[%d].name", i))
		}
	}
	for i := range teams {
		if places[i] < 0 {
			places[i] = firstFree("")
		}
	}
	return places, nil
}

func (q *Queue) normaliseTeam(team *GivenTeam, shape TeamShape, site string, seen attendance) *Error {
	fewest := loosest(shape.MinSize, shape.Seats)
	if len(team.Players) < fewest || len(team.Players) > shape.Seats {
		return ErrInvalid.Errorf("there are %d; this team has %s",
			len(team.Players), countFrom(fewest, shape.Seats)).In("players")
	}
	var all TicketRequest
	for i := range team.Players {
		p := &team.Players[i]
		if err := q.normaliseSeat(p, shape, site); err != nil {
			return inPlayer(i, err)
		}
		all.Players = append(all.Players, p.Player)
	}
	if err := seen.note(all.Players); err != nil {
		return err
	}
	if err := all.checkForm(); err != nil {
		return err
	}
	if _, err := q.anywhere().normalise(&all); err != nil {
		return err
	}
	for i := range team.Players {
		team.Players[i].Player = all.Players[i]
	}
	return fillRoles(team.Players, shape.Roles)
}

// normaliseSeat takes a player who names a role, and no pick, to have picked that.
func (q *Queue) normaliseSeat(p *GivenPlayer, shape TeamShape, site string) (err *Error) {
	p.Ticket, p.WaitS = "", 0
	if !slices.Contains([]Fit{"", FitPrimary, FitSecondary, FitAutofill}, p.Fit) {
		return notOneOf(string(p.Fit), []string{string(FitPrimary), string(FitSecondary), string(FitAutofill)}).In("fit")
	}
	if p.Party != "" {
		if err := checkName(p.Party); err != nil {
			return err.In("party")
		}
	}
	if p.Role != "" && len(shape.Roles) == 0 {
		return ErrInvalid.Errorf("this team has no roles").In("role")
	}
	if p.Role != "" {
		p.Role, err = q.role(shape.Roles, p.Role)
		if err != nil {
			return err.In("role")
		}
	}
	if p.PrimaryRole == "" && len(p.Roles) == 0 {
		p.PrimaryRole = p.Role
	}
	if p.Role == RoleFill {
		p.Role = ""
	}
	return q.fillOmitted(&p.Player, site)
}

// fillRoles gives a seat to each player who names none, and a fit to each who has none.
func fillRoles(players []GivenPlayer, roles []string) *Error {
	open := slices.Clone(roles)
	for i, p := range players {
		at := slices.Index(open, p.Role)
		if at >= 0 {
			open = slices.Delete(open, at, at+1)
		} else if p.Role != "" {
			return inPlayer(i, ErrInvalid.Errorf("this team has no more seats for %s", p.Role).In("role"))
		}
	}
	var unseated []Player
	for _, p := range players {
		if p.Role == "" {
			unseated = append(unseated, p.Player)
		}
	}
	shared := shareRoles(unseated, open)
	for i := range players {
		p := &players[i]
		if p.Role == "" {
			p.Role = shared[0]
			shared = shared[1:]
		}
		if p.Fit == "" {
			p.Fit = p.Player.Fit(p.Role)
		}
	}
	return nil
}

// checkGivenParties wants each party in one team. Sizes has those of the teams so far.
func checkGivenParties(team *GivenTeam, sizes map[string]int) *Error {
	for i, p := range team.Players {
		if sizes[p.Party] > 0 {
			return inPlayer(i, ErrInvalid.Errorf("%q is in another team too", p.Party).In("party"))
		}
	}
	for i, p := range team.Players {
		if p.Party == "" {
			continue
		}
		sizes[p.Party]++
		if sizes[p.Party] > MaxPartySize {
			return inPlayer(i, ErrInvalid.Errorf("%q has more than %d players", p.Party, MaxPartySize).In("party"))
		}
	}
	return nil
}
