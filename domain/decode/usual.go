package decode

import (
	"time"

	"github.com/muster/muster/domain"
)

// A glance is the fast path for the usual line of a trace: one with only the commonest fields, in plain ASCII and
// plain numbers. At anything else it gives up, so it never has an error to tell. See BenchmarkArrival.
type glance struct {
	*Decoder
	rest []byte // nil once it has given up
}

// usual reports whether it could read a line.
func (d *Decoder) usual(text []byte, a *domain.Arrival) bool {
	if len(text) > d.maxBytes() {
		return false
	}
	if d.words == nil {
		d.words = new([256]string)
	}
	g := glance{d, text}
	for more := g.need('{'); more; more = g.more('}') {
		switch {
		case a.ID == "" && g.key(`"id":`):
			a.ID = string(g.text())
		case a.Region == "" && g.key(`"region":`):
			a.Region = g.word()
		case a.QueuedAt.IsZero() && g.key(`"queued_at":`):
			a.QueuedAt = g.time()
		case a.Players == nil && g.key(`"players":`):
			a.Players = g.players()
		case a.Queue == "" && g.key(`"queue":`):
			a.Queue = g.word()
		default:
			return false
		}
	}
	return g.rest != nil && len(g.rest) == 0 && a.Players != nil && !a.QueuedAt.IsZero()
}

func (g *glance) players() []domain.Player {
	if !g.need('[') {
		return nil
	}
	solo := new(struct { // one allocation for most tickets
		players [1]domain.Player
		mmr     float64
	})
	players := solo.players[:]
	for g.player(&players[0], &solo.mmr); g.more(']'); {
		players = append(players, domain.Player{})
		if len(players) > domain.MaxPartySize {
			g.rest = nil
		}
		g.player(&players[len(players)-1], new(float64))
	}
	return players
}

func (g *glance) player(p *domain.Player, mmr *float64) {
	p.LatencyMS = domain.NoLatency
	for more := g.need('{'); more; more = g.more('}') {
		switch {
		case p.ID == "" && g.key(`"id":`):
			p.ID = string(g.text())
		case p.MMR == nil && g.key(`"mmr":`):
			*mmr = g.number()
			p.MMR = mmr
		case p.LatencyMS == domain.NoLatency && g.key(`"latency_ms":`):
			p.LatencyMS = g.number()
		case p.PrimaryRole == "" && g.key(`"primary_role":`):
			p.PrimaryRole = g.word()
		case p.SecondaryRole == "" && g.key(`"secondary_role":`):
			p.SecondaryRole = g.word()
		case p.Name == "" && g.key(`"name":`):
			p.Name = string(g.text())
		default:
			g.rest = nil
		}
	}
	if p.ID == "" {
		g.rest = nil
	}
}

// need passes over a mark, and a space after it.
func (g *glance) need(mark byte) bool {
	if len(g.rest) == 0 || g.rest[0] != mark {
		g.rest = nil
		return false
	}
	g.rest = g.rest[1:]
	if len(g.rest) > 0 && g.rest[0] == ' ' {
		g.rest = g.rest[1:]
	}
	return true
}

// more passes over a comma, or else the closing mark.
func (g *glance) more(closing byte) bool {
	if len(g.rest) > 0 && g.rest[0] == ',' {
		return g.need(',')
	}
	g.need(closing)
	return false
}

// key passes over a field's name and colon, if those come next, and a space after them.
func (g *glance) key(name string) bool {
	if len(g.rest) <= len(name) || string(g.rest[:len(name)]) != name {
		return false
	}
	g.rest = g.rest[len(name):]
	if g.rest[0] == ' ' {
		g.rest = g.rest[1:]
	}
	return true
}

// word reads a string that many tickets share, such as a role, without a new copy each time.
func (g *glance) word() string {
	text := g.text()
	hash := uint8(0)
	for _, c := range text {
		hash = 31*hash + c
	}
	if g.words[hash] != string(text) {
		g.words[hash] = string(text)
	}
	return g.words[hash]
}

// text reads a string that is not empty.
func (g *glance) text() []byte {
	rest := g.rest
	for i := 1; i < len(rest) && rest[0] == '"' && rest[i]-' ' <= '~'-' ' && rest[i] != '\\'; i++ {
		if rest[i] == '"' && i > 1 {
			g.rest = rest[i+1:]
			return rest[1:i]
		} else if rest[i] == '"' {
			break
		}
	}
	g.rest = nil
	return nil
}

// number reads up to 15 digits, with or without a point. Their quotient is then exactly what strconv would give.
func (g *glance) number() float64 {
	digits, scale := g.digits(0)
	if scale == 1 || scale > 10 && digits < scale/10 { // none, or a leading zero
		g.rest = nil
	} else if len(g.rest) == 0 || g.rest[0] != '.' {
		return digits
	} else {
		whole := scale
		g.rest = g.rest[1:]
		digits, scale = g.digits(digits)
		if scale == 1 || whole*scale > 1e15 {
			g.rest = nil
		}
	}
	return digits / scale
}

func (g *glance) digits(before float64) (value, scale float64) {
	for value, scale = before, 1; len(g.rest) > 0 && g.rest[0]-'0' < 10 && scale < 1e15; g.rest = g.rest[1:] {
		value = 10*value + float64(g.rest[0]-'0')
		scale *= 10
	}
	return value, scale
}

func (g *glance) time() (t time.Time) {
	if t.UnmarshalText(g.text()) != nil || t.Before(earliest) || t.After(latest) {
		g.rest = nil
	}
	return t.UTC()
}
