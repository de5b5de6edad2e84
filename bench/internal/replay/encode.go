package replay

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"github.com/muster/muster/domain"
)

// appendMatch appends a match as a line of JSON, byte for byte as encoding/json would, in
// a third of the time. It leaves to that package whatever a new match does not usually have.
func appendMatch(text []byte, m *domain.Match) ([]byte, error) {
	l := line{text: text, usual: true}
	l.match(m)
	if l.usual {
		return l.text, nil
	}
	return appendJSON(text, m)
}

func appendJSON[T any](text []byte, value T) ([]byte, error) {
	buffer := bytes.NewBuffer(text)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return buffer.Bytes(), err
}

// A line is JSON in the making. It is of no use once it has met something that is not usual.
type line struct {
	text  []byte
	usual bool
}

func (l *line) expect(usual bool) { l.usual = l.usual && usual }

func (l *line) match(m *domain.Match) {
	l.expect(m.Reason == "" && m.AcceptBy.IsZero() && m.EndedAt.IsZero() && len(m.Teams) > 0)
	l.expect(m.Connection == nil && m.Backfill == nil && m.AtFault == nil && m.Result == nil && m.Changes == nil)
	l.expect(!m.Given && m.Rated == nil && m.Dropouts == nil)
	l.word(`{"id":`, m.ID)
	l.word(`,"queue":`, m.Queue)
	l.word(`,"region":`, m.Region)
	l.wordIfAny(`,"site":`, m.Site)
	l.word(`,"state":`, string(m.State))
	l.word(`,"matched_at":`, m.MatchedAt.Format(time.RFC3339Nano))
	for t := range m.Teams {
		l.team([]string{`,"teams":[{`, `,{`}[min(t, 1)], &m.Teams[t])
	}
	l.text = append(l.text, ']')
	l.numberIfAny(`,"open_seats":`, float64(m.OpenSeats))
	if len(m.Chosen) > 0 {
		other(l, `,"chosen":`, m.Chosen)
	}
	l.cost(&m.Cost)
	l.numberIfAny(`,"rules_version":`, float64(m.RulesVersion))
	l.text = append(l.text, "}\n"...)
}

func (l *line) cost(c *domain.Cost) {
	l.number(`,"cost":{"mmr":`, c.MMR)
	l.number(`,"latency":`, c.Latency)
	l.number(`,"roles":`, c.Roles)
	l.number(`,"parties":`, c.Parties)
	l.number(`,"team_gap":`, c.TeamGap)
	l.number(`,"credit":`, c.Credit)
	l.numberIfAny(`,"lanes":`, c.Lanes)
	l.numberIfAny(`,"constraints":`, c.Constraints)
	l.numberIfAny(`,"open_seats":`, c.OpenSeats)
	l.text = append(l.text, '}')
}

func (l *line) team(before string, t *domain.Team) {
	l.expect(t.Left == nil && len(t.Players) > 0)
	l.text = append(l.text, before...)
	if t.Name != "" {
		l.word(`"name":`, t.Name)
		l.text = append(l.text, ',')
	}
	l.number(`"mmr":`, t.MMR)
	l.number(`,"win_chance":`, t.WinChance)
	for i := range t.Players {
		l.seat([]string{`,"players":[{"id":`, `,{"id":`}[min(i, 1)], &t.Players[i])
	}
	l.text = append(l.text, ']')
	l.numberIfAny(`,"open_seats":`, float64(t.OpenSeats))
	if len(t.OpenRoles) > 0 {
		other(l, `,"open_roles":`, t.OpenRoles)
	}
	l.text = append(l.text, '}')
}

func (l *line) seat(before string, s *domain.Seat) {
	l.expect(s.JoinedAt.IsZero() && s.Data == nil && s.TicketData == nil && s.Party == "")
	l.word(before, s.ID)
	l.wordIfAny(`,"name":`, s.Name)
	l.word(`,"ticket":`, s.Ticket)
	l.wordIfAny(`,"role":`, s.Role)
	l.word(`,"fit":`, string(s.Fit))
	l.number(`,"mmr":`, s.MMR)
	l.number(`,"latency_ms":`, s.LatencyMS)
	l.number(`,"wait_s":`, s.WaitS)
	if len(s.Tags) > 0 {
		other(l, `,"tags":`, s.Tags)
	}
	if s.Estimate != nil {
		l.number(`,"estimate":{"p50_s":`, s.Estimate.P50S)
		l.number(`,"p90_s":`, s.Estimate.P90S)
		if s.Estimate.NobodyInReach {
			l.text = append(l.text, `,"nobody_in_reach":true`...)
		}
		if s.Estimate.NoMatchInSight {
			l.text = append(l.text, `,"no_match_in_sight":true`...)
		}
		l.text = append(l.text, '}')
	}
	l.text = append(l.text, '}')
}

// other leaves one value to encoding/json.
func other[T any](l *line, before string, value T) {
	text, err := appendJSON(append(l.text, before...), value)
	l.text = bytes.TrimSuffix(text, []byte("\n"))
	l.expect(err == nil)
}

func (l *line) wordIfAny(before, s string) {
	if s != "" {
		l.word(before, s)
	}
}

func (l *line) numberIfAny(before string, x float64) {
	if x != 0 || math.Signbit(x) {
		l.number(before, x)
	}
}

// word appends a string that needs no escapes.
func (l *line) word(before, s string) {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			l.usual = false
		}
	}
	l.text = append(append(append(append(l.text, before...), '"'), s...), '"')
}

// number appends a count of thousandths, which is how the engine rounds.
func (l *line) number(before string, x float64) {
	n := math.Round(x * 1000)
	if n/1000 != x || n >= 1e15 || math.Signbit(x) {
		l.usual = false
		return
	}
	text := strconv.AppendUint(append(l.text, before...), uint64(n)/1000, 10)
	if rest := uint64(n) % 1000; rest > 0 {
		text = append(text, '.', '0'+byte(rest/100), '0'+byte(rest/10%10), '0'+byte(rest%10))
		for text[len(text)-1] == '0' {
			text = text[:len(text)-1]
		}
	}
	l.text = text
}
