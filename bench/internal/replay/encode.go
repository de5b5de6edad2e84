package replay

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"github.com/muster/muster/domain"
)

// appendMatch appends a match as a line of JSON, byte for byte as encoding/json
// would, in a third of the time. It leaves anything unusual to that package.
func appendMatch(text []byte, m *domain.Match) ([]byte, error) {
	l := line{text: text, usual: m.Reason == "" && m.AcceptBy.IsZero() && m.EndedAt.IsZero() && m.Connection == nil && m.Result == nil}
	if l.match(m); l.usual {
		return l.text, nil
	}
	buffer := bytes.NewBuffer(text)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(m)
	return buffer.Bytes(), err
}

// A line is JSON in the making. It is of no use once it has met something that is not usual.
type line struct {
	text  []byte
	usual bool
}

func (l *line) match(m *domain.Match) {
	l.word(`{"id":`, m.ID)
	l.word(`,"queue":`, m.Queue)
	l.word(`,"region":`, m.Region)
	l.word(`,"state":`, string(m.State))
	l.word(`,"matched_at":`, m.MatchedAt.Format(time.RFC3339Nano))
	for t, team := range m.Teams {
		l.number([]string{`,"teams":[{"mmr":`, `]},{"mmr":`}[min(t, 1)], team.MMR)
		l.number(`,"win_chance":`, team.WinChance)
		for i := range team.Players {
			l.seat([]string{`,"players":[{"id":`, `,{"id":`}[min(i, 1)], &team.Players[i])
		}
	}
	l.number(`]}],"cost":{"mmr":`, m.Cost.MMR)
	l.number(`,"latency":`, m.Cost.Latency)
	l.number(`,"roles":`, m.Cost.Roles)
	l.number(`,"parties":`, m.Cost.Parties)
	l.number(`,"team_gap":`, m.Cost.TeamGap)
	l.number(`,"credit":`, m.Cost.Credit)
	l.text = append(l.text, "}}\n"...)
}

func (l *line) seat(before string, s *domain.Seat) {
	if l.word(before, s.ID); s.Name != "" {
		l.word(`,"name":`, s.Name)
	}
	if l.word(`,"ticket":`, s.Ticket); s.Role != "" {
		l.word(`,"role":`, s.Role)
	}
	l.word(`,"fit":`, string(s.Fit))
	l.number(`,"mmr":`, s.MMR)
	l.number(`,"latency_ms":`, s.LatencyMS)
	if l.number(`,"wait_s":`, s.WaitS); s.Estimate != nil {
		l.number(`,"estimate":{"p50_s":`, s.Estimate.P50S)
		l.number(`,"p90_s":`, s.Estimate.P90S)
		l.text = append(l.text, '}')
	}
	l.text, l.usual = append(l.text, '}'), l.usual && s.Data == nil && s.TicketData == nil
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
	l.text = strconv.AppendInt(append(l.text, before...), int64(n)/1000, 10)
	if rest := int64(n) % 1000; rest > 0 {
		l.text = bytes.TrimRight(append(l.text, '.', '0'+byte(rest/100), '0'+byte(rest/10%10), '0'+byte(rest%10)), "0")
	}
}
