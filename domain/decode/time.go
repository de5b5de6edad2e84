package decode

import (
	"math"
	"strings"
	"time"
)

// firstMillisecond parts Unix seconds from milliseconds: as seconds it would
// be the year 5138, and as milliseconds it is 1973.
const firstMillisecond = 1e11

var (
	layouts = []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
		"2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	}
	earliest = time.Unix(0, 0)
	latest   = time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)
)

func (r reading) readTime(v []byte, into *time.Time) error {
	t, ok := parseDate([]byte(bare(v)))
	if !ok {
		var n float64
		if r.readNumber(v, &n) != nil {
			return invalid("%s is not a time such as 2026-01-01T00:00:00Z, or Unix seconds or milliseconds", describe(v))
		}
		if n < firstMillisecond {
			n *= 1000
		}
		t = time.UnixMicro(int64(math.Round(max(-1, min(n, 1e15)) * 1000)))
	}
	if t.Before(earliest) || t.After(latest) {
		return invalid("%s is not from the years 1970 to 2199", describe(v))
	}
	*into = t.UTC()
	return nil
}

// parseDate reads RFC 3339 and its everyday variants. A time without a zone is UTC.
func parseDate(given []byte) (t time.Time, ok bool) {
	if t.UnmarshalText(given) == nil {
		return t, true
	}
	text := strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(string(given))), " UTC")
	if len(text) < len("2006-01-02T15:04") || text[4] != '-' && text[4] != '/' {
		return time.Time{}, false
	}
	if text[10] == ' ' {
		text = text[:10] + "T" + text[11:]
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, " ", ""), "/", "-")
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
