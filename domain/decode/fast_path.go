package decode

import (
	"time"

	"github.com/muster/muster/domain"
)

// A fastPath reads the usual line of a trace: one with only the commonest fields, in plain ASCII and
// plain numbers. At anything else it gives up, so it never has an error to tell. See BenchmarkArrival.
type fastPath struct {
	*Decoder
	rest []byte // nil once it has given up
}

// readUsual reports whether the fast path could read a line.
func (d *Decoder) readUsual(text []byte, a *domain.Arrival) bool {
	if len(text) > d.maxBytes() {
		return false
	}
	if d.words == nil {
		d.words = new([256]string)
	}
	f := fastPath{d, text}
	for more := f.need('{'); more; more = f.more('}') {
		switch {
		case a.ID == "" && f.key(`"id":`):
			a.ID = string(f.text())
		case a.Region == "" && f.key(`"region":`):
			a.Region = f.word()
		case a.QueuedAt.IsZero() && f.key(`"queued_at":`):
			a.QueuedAt = f.time()
		case a.Players == nil && f.key(`"players":`):
			a.Players = f.players()
		case a.Queue == "" && f.key(`"queue":`):
			a.Queue = f.word()
		default:
			return false
		}
	}
	readAll := f.rest != nil && len(f.rest) == 0
	return readAll && a.Players != nil && !a.QueuedAt.IsZero()
}

func (f *fastPath) players() []domain.Player {
	if !f.need('[') {
		return nil
	}
	solo := new(struct { // one allocation for most tickets
		players [1]domain.Player
		mmr     float64
	})
	players := solo.players[:]
	f.player(&players[0], &solo.mmr)
	for f.more(']') {
		players = append(players, domain.Player{})
		if len(players) > domain.MaxPartySize {
			f.rest = nil
		}
		f.player(&players[len(players)-1], new(float64))
	}
	return players
}

func (f *fastPath) player(p *domain.Player, mmr *float64) {
	p.LatencyMS = domain.NoLatency
	for more := f.need('{'); more; more = f.more('}') {
		switch {
		case p.ID == "" && f.key(`"id":`):
			p.ID = string(f.text())
		case p.MMR == nil && f.key(`"mmr":`):
			*mmr = f.number()
			p.MMR = mmr
		case p.LatencyMS == domain.NoLatency && f.key(`"latency_ms":`):
			p.LatencyMS = f.number()
		case p.PrimaryRole == "" && f.key(`"primary_role":`):
			p.PrimaryRole = f.word()
		case p.SecondaryRole == "" && f.key(`"secondary_role":`):
			p.SecondaryRole = f.word()
		case p.Name == "" && f.key(`"name":`):
			p.Name = string(f.text())
		default:
			f.rest = nil
		}
	}
	if p.ID == "" {
		f.rest = nil
	}
}

// need passes over a mark, and a space after it.
func (f *fastPath) need(mark byte) bool {
	if len(f.rest) == 0 || f.rest[0] != mark {
		f.rest = nil
		return false
	}
	f.rest = f.rest[1:]
	if len(f.rest) > 0 && f.rest[0] == ' ' {
		f.rest = f.rest[1:]
	}
	return true
}

// more passes over a comma, or else the closing mark.
func (f *fastPath) more(closing byte) bool {
	if len(f.rest) > 0 && f.rest[0] == ',' {
		return f.need(',')
	}
	f.need(closing)
	return false
}

// key passes over a field's name and colon, if those come next, and a space after them.
func (f *fastPath) key(name string) bool {
	if len(f.rest) <= len(name) || string(f.rest[:len(name)]) != name {
		return false
	}
	f.rest = f.rest[len(name):]
	if f.rest[0] == ' ' {
		f.rest = f.rest[1:]
	}
	return true
}

// word reads a string that many tickets share, such as a role, without a new copy each time.
func (f *fastPath) word() string {
	text := f.text()
	hash := uint8(0)
	for _, c := range text {
		hash = 31*hash + c
	}
	if f.words[hash] != string(text) {
		f.words[hash] = string(text)
	}
	return f.words[hash]
}

// text reads a string that is not empty.
func (f *fastPath) text() []byte {
	rest := f.rest
	end := 1
	for end < len(rest) && isPlain(rest[end]) {
		end++
	}
	quoted := end < len(rest) && rest[0] == '"' && rest[end] == '"'
	if !quoted || end == 1 {
		f.rest = nil
		return nil
	}
	f.rest = rest[end+1:]
	return rest[1:end]
}

// isPlain reports whether a byte is printable ASCII that stands for itself in a JSON string.
func isPlain(c byte) bool { return c >= ' ' && c <= '~' && c != '"' && c != '\\' }

// number reads up to 15 digits, with or without a point. Their quotient is then exactly what strconv would give.
func (f *fastPath) number() float64 {
	digits, scale := f.digits(0)
	leadingZero := scale > 10 && digits < scale/10
	if scale == 1 || leadingZero {
		f.rest = nil
	}
	if len(f.rest) == 0 || f.rest[0] != '.' {
		return digits
	}
	whole := scale
	f.rest = f.rest[1:]
	digits, scale = f.digits(digits)
	if scale == 1 || whole*scale > 1e15 {
		f.rest = nil
	}
	return digits / scale
}

// digits adds those that come next to the end of a number. Scale is 10 to the power of their count.
func (f *fastPath) digits(before float64) (value, scale float64) {
	value, scale = before, 1
	for len(f.rest) > 0 && f.rest[0]-'0' < 10 && scale < 1e15 {
		value = 10*value + float64(f.rest[0]-'0')
		scale *= 10
		f.rest = f.rest[1:]
	}
	return value, scale
}

func (f *fastPath) time() (t time.Time) {
	if t.UnmarshalText(f.text()) != nil || t.Before(earliest) || t.After(latest) {
		f.rest = nil
	}
	return t.UTC()
}
