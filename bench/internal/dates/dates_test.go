package dates

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestUsualSpellingsMeanTheSame(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2025-03-21T00:00:00Z": {
			"2025-03-21", " 2025/3/21 ", "2025.03.21", "20250321", "21/03/2025", "3/21/25", "21.3.2025", "21-03-25",
			"21 Mar 2025", "March 21, 2025", "Friday, 21st of March 2025", "21-MAR-25", "2025-Mar-21", "45737",
			"1742515200", "1742515200000", "1.7425152E+12", "2025年3月21日",
		},
		"2025-03-21T18:30:00Z": {
			"2025-03-21T18:30:00Z", "2025-03-21 18:30", "2025-03-21T20:30:00+02:00", "2025-03-21 13:30:00 -0500",
			"2025-03-21 18:30:00.000 UTC", "3/21/2025 6:30 PM", "Mar 21, 2025 at 6:30\u202fp.m.", "21.03.2025, 18:30",
			"Fri, 21 Mar 2025 18:30:00 GMT", "Fri Mar 21 18:30:00 UTC 2025", "20250321T183000Z", "20250321183000",
			"2025-03-21 19:30:00+01", "45737,7708333333",
		},
		"2025-03-21T00:05:00Z": {"3/21/2025 12:05 AM"},
		"1872-11-30T00:00:00Z": {"1872-11-30", "30 November 1872", "18721130"},
		"1958-09-01T00:00:00Z": {"1 Sept 58", "Sep 1958", "1958-09", "1.9.58"},
	} {
		for _, text := range spellings {
			got, err := Read([]string{text}, "")
			if err != nil || got[0].Err != nil || got[0].Time.UTC().Format(time.RFC3339) != want {
				t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestWhatIsNoDateIsNamed(t *testing.T) {
	for _, text := range []string{"soon", "2025-02-30", "31/31/2025", "21032025", "2025.??.??", "12/25", "2025-03-21 25:00", "NaN"} {
		got, err := Read([]string{text, " "}, "")
		if err != nil || got[0].Err == nil || !strings.Contains(got[0].Err.Error(), text) || got[1] != (Date{}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestTheColumnShowsWhetherDayOrMonthComesFirst(t *testing.T) {
	for _, c := range []struct {
		column string
		order  Order
		want   time.Month
	}{
		{"3/4/2025 4/3/2025 13/3/2025", "", time.April},
		{"3/4/2025 4/3/2025 3/13/2025", "", time.March},
		{"3.4.2025 4.3.2025", "", time.April},
		{"3/4/2025 4/3/2025", MonthFirst, time.March},
		{"4/4/2025 5/4/2025", "", time.April}, // which sort alike either way
	} {
		if got, err := Read(strings.Fields(c.column), c.order); err != nil || got[0].Time.Month() != c.want {
			t.Errorf("%s: got %v, %v; want %v", c.column, got, err, c.want)
		}
	}
	_, err := Read([]string{"1/1/2025", "3/4/2025", "4/3/2025"}, "")
	if open, ok := errors.AsType[*OrderError](err); !ok || open.Index != 1 {
		t.Errorf("a column that leaves it open: got %v", err)
	}
	got, _ := Read([]string{"13/3/2025", "14/3/2025", "3/15/2025"}, "")
	if !errors.Is(got[2].Err, errNotInOrder) {
		t.Errorf("a date the other way round: got %v", got[2])
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Fri, 21 Mar 2025 6:30:00.5 pm +01:00", "3/4/25")
	f.Fuzz(func(t *testing.T, a, b string) {
		got, err := Read([]string{a, b}, "")
		if err == nil && got[0].Err == nil && got[0].Time.IsZero() && strings.TrimSpace(a) != "" {
			t.Errorf("%q has neither a time nor an error", a)
		}
	})
}
