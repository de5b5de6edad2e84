package dates

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

var (
	// clock matches a time of day: its hour, minute, seconds and half of the day,
	// and the sign, hours and minutes of its zone.
	clock = regexp.MustCompile(`(?:^|t|\s|,)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?` +
		`\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?)?`)
	// packedClock matches a date and time that have no marks between their figures.
	packedClock = regexp.MustCompile(`^((?:19|20)\d{6})t?(\d\d)(\d\d)(\d\d)z?$`)
	dotted      = regexp.MustCompile(`^\d\d?\. ?\d\d?\.`)
	ordinal     = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th)$`)
)

const (
	// centuryPivot is the first year of two digits that is taken for the twentieth century.
	centuryPivot = 50
	// A number counts a spreadsheet's days below firstSecond, then Unix seconds, and then Unix milliseconds.
	firstSecond      = 1e6
	firstMillisecond = 1e11
	lastMillisecond  = 1e14
)

func parse(text string) readings {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return either(t)
	}
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	if text == "" {
		return readings{blank: true}
	}
	text = packedClock.ReplaceAllString(text, "$1 $2:$3:$4")
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && !packed(text) {
		return either(fromNumber(n))
	}
	day, sinceMidnight, ok := cutClock(text)
	if !ok {
		return readings{}
	}
	r := readDay(day)
	for _, t := range []*time.Time{&r.dayFirst, &r.monthFirst} {
		if !t.IsZero() {
			*t = t.Add(sinceMidnight)
		}
	}
	return r
}

// packed reports whether a text has the form of 20260131.
func packed(text string) bool { return len(text) == 8 && strings.Trim(text, "0123456789") == "" }

// fromNumber keeps the order of plain counts too, such as years or rounds.
func fromNumber(n float64) time.Time {
	const dayMS = 24 * 60 * 60 * 1000
	spreadsheetEpoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case n >= 0 && n < firstSecond:
		return time.UnixMilli(spreadsheetEpoch.UnixMilli() + int64(n*dayMS+0.5))
	case n > -firstMillisecond && n < firstMillisecond:
		return time.UnixMicro(int64(n * 1e6))
	case n > -lastMillisecond && n < lastMillisecond:
		return time.UnixMicro(int64(n * 1e3))
	}
	return time.Time{}
}

// cutClock takes the time of day out of a text, if it has one. A time without a zone is UTC.
func cutClock(text string) (day string, sinceMidnight time.Duration, ok bool) {
	parts := clock.FindStringSubmatch(text)
	if parts == nil {
		return text, 0, true
	}
	number := func(part int) float64 {
		n, _ := strconv.ParseFloat(strings.Replace(parts[part], ",", ".", 1), 64) // a part that is left out is 0
		return n
	}
	hour, minute, second := number(1), number(2), number(3)
	if parts[4] != "" && hour == 12 {
		hour = 0
	}
	if parts[4] == "p" {
		hour += 12
	}
	zoneMinutes := 60*number(6) + number(7)
	if parts[5] == "-" {
		zoneMinutes = -zoneMinutes
	}
	seconds := 60*(60*hour+minute-zoneMinutes) + second
	ok = hour <= 24 && minute < 60 && second < 61
	return strings.Replace(text, parts[0], " ", 1), time.Duration(seconds * float64(time.Second)), ok
}

// readDay reads a date that has no time of day.
func readDay(text string) readings {
	text = strings.TrimSpace(text)
	if packed(text) {
		return either(dayOf(text[:4], text[4:6], text[6:]))
	}
	numbers, month := figuresOf(text)
	yearFirst := len(numbers) > 0 && len(numbers[0]) == 4
	switch {
	case month != "" && len(numbers) == 1 && yearFirst:
		return either(dayOf(numbers[0], month, "1"))
	case month != "" && len(numbers) == 2 && yearFirst:
		return either(dayOf(numbers[0], month, numbers[1]))
	case month != "" && len(numbers) == 2:
		return either(dayOf(numbers[1], month, numbers[0]))
	case month == "" && len(numbers) == 2 && yearFirst:
		return either(dayOf(numbers[0], numbers[1], "1"))
	case month != "" || len(numbers) != 3:
		return readings{}
	case yearFirst:
		return either(dayOf(numbers[0], numbers[1], numbers[2]))
	}
	r := readings{
		dayFirst:   dayOf(numbers[2], numbers[1], numbers[0]),
		monthFirst: dayOf(numbers[2], numbers[0], numbers[1]),
	}
	if dotted.MatchString(text) && !r.dayFirst.IsZero() {
		r.monthFirst = time.Time{} // those who write dots put the day first
	}
	return r
}

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	padWords = strings.Fields("monday tuesday wednesday thursday friday saturday sunday of at utc gmt")
)

// figuresOf returns a date's numbers, and that of its month if that is in words. With an unknown word it has none.
func figuresOf(text string) (numbers []string, month string) {
	for _, word := range strings.FieldsFunc(text, separates) {
		shortens := func(name string) bool { return name == word || len(word) >= 3 && strings.HasPrefix(name, word) }
		switch named := slices.IndexFunc(months, shortens); {
		case unicode.IsDigit(rune(word[0])):
			numbers = append(numbers, ordinal.ReplaceAllString(word, "$1"))
		case named >= 0 && month == "":
			month = strconv.Itoa(named + 1)
		case !slices.ContainsFunc(padWords, shortens):
			return nil, ""
		}
	}
	return numbers, month
}

func separates(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// dayOf returns the zero time unless there is such a day.
func dayOf(year, month, day string) time.Time {
	if short, err := strconv.Atoi(year); err == nil && len(year) == 2 {
		year = strconv.Itoa(1900 + centuryPivot + (short+100-centuryPivot)%100)
	}
	t, _ := time.Parse("2006-1-2", year+"-"+month+"-"+day)
	return t
}
