package history

import (
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

// A Roster is a lobby as a file lists it.
type Roster struct {
	Parties []domain.LobbyParty
	// Lines has each player's line of the file, by party.
	Lines [][]int
}

type rosterColumns struct{ id, mmr, roles, party sheet.Column }

// ReadRoster reads CSV with the column id, and optionally mmr, roles and party. Names has the file's own for any of
// those. Rows with the same party, in any letter case, stay together. An error names the first bad line.
func ReadRoster(r io.Reader, names map[string]string) (Roster, error) {
	t, columns, err := openRoster(r, names)
	if err != nil {
		return Roster{}, err
	}
	var roster Roster
	var ratings []domain.PlayerRating
	lines := map[string]int{}
	for _, row := range t.Rows {
		p, err := columns.read(row)
		if err != nil {
			return Roster{}, err
		}
		if first, repeated := lines[p.ID]; repeated {
			return Roster{}, row.Errorf("%q is on line %d too; keep one of the two", p.ID, first)
		}
		if len(lines) == domain.MaxSeats {
			return Roster{}, row.Errorf("a lobby has at most %d players", domain.MaxSeats)
		}
		lines[p.ID] = row.Line
		roster.add(p, columns.party.Text(row), row.Line)
		if p.MMR != nil {
			ratings = append(ratings, domain.PlayerRating{ID: p.ID, Rating: domain.Rating{MMR: *p.MMR}})
		}
	}
	if err := refuseTotal(ratings, func(id string) int { return lines[id] }); err != nil {
		return Roster{}, err
	}
	return roster, nil
}

func openRoster(r io.Reader, h headings) (*table, rosterColumns, error) {
	if err := h.check([]string{"id", "mmr", "roles", "party"}, "a roster"); err != nil {
		return nil, rosterColumns{}, err
	}
	t, err := readTable(sheet.Decode(r), h, []sheet.Need{{h.of("id")}}, rosterAdvice)
	if err != nil {
		return nil, rosterColumns{}, err
	}
	if rating := firstMatch(t.Names(), ratingHeading); rating != "" && !t.Has(h.of("mmr")) {
		return nil, rosterColumns{}, domain.ErrInvalid.Errorf(
			"the file has no column mmr, and %q looks like one; add%s", rating, columnsFlag(guess{"mmr", rating}))
	}
	columns := rosterColumns{
		id: t.texts(h.of("id")), mmr: t.numbers(h.of("mmr")),
		roles: t.texts(h.of("roles")), party: t.texts(h.of("party")),
	}
	return t, columns, t.err
}

func rosterAdvice(names []string) string {
	id := guess{"id", firstMatch(names, playerHeading)}
	if id.name == "" {
		return "a roster has id, and perhaps mmr, roles and party; " +
			"give its own names for them as in --columns id=Player,mmr=Elo"
	}
	return "try" + columnsFlag(id, guess{"mmr", firstMatch(names, ratingHeading)})
}

func (c rosterColumns) read(row sheet.Row) (p domain.Player, err error) {
	p.ID, err = c.id.ID(row)
	if err != nil {
		return p, err
	}
	separates := func(r rune) bool { return strings.ContainsRune(",;|/\n", r) }
	for _, role := range strings.FieldsFunc(c.roles.Text(row), separates) {
		if name := strings.TrimSpace(role); name != "" {
			p.Roles = append(p.Roles, name)
		}
	}
	if c.mmr.Blank(row) {
		return p, nil
	}
	mmr, err := c.mmr.Number(row)
	if err == nil && (mmr < 0 || mmr > domain.MaxMMR) {
		err = row.Errorf("%s: %v is not from 0 to %v", c.mmr.Name, mmr, domain.MaxMMR)
	}
	p.MMR = &mmr
	return p, err
}

// add puts a player in a party, or alone if its name is empty or a dash.
func (r *Roster) add(p domain.Player, party string, line int) {
	if strings.Trim(party, "-–—") == "" {
		party = ""
	}
	at := slices.IndexFunc(r.Parties, func(other domain.LobbyParty) bool {
		return party != "" && domain.Fold(other.ID) == domain.Fold(party)
	})
	if at < 0 {
		at = len(r.Parties)
		r.Parties = append(r.Parties, domain.LobbyParty{ID: party})
		r.Lines = append(r.Lines, nil)
	}
	r.Parties[at].Players = append(r.Parties[at].Players, p)
	r.Lines[at] = append(r.Lines[at], line)
}
