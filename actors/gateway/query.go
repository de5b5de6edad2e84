package gateway

import (
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// checkQuery refuses whatever a route would pass over in silence: a parameter
// that it does not declare, a second value, or a pair that cannot be read.
func (rt *route) checkQuery(raw string) error {
	if raw == "" {
		return nil
	}
	given, err := url.ParseQuery(raw)
	if err != nil {
		return domain.ErrInvalid.Errorf("the query cannot be read: %v", err)
	}
	known := rt.queryParams()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(known, func(p param) bool { return p.name == name })
		if i < 0 {
			return errUnknownParam(name, known)
		}
		if len(given[name]) > 1 && !known[i].repeats {
			return domain.ErrInvalid.Errorf("is in the query %d times; give it once", len(given[name])).In(name)
		}
	}
	return nil
}

func (rt *route) queryParams() []param {
	params := slices.DeleteFunc(slices.Clone(rt.params), func(p param) bool { return p.header })
	if rt.access == keyOrToken {
		params = append(params, param{name: "token"})
	}
	return params
}

func errUnknownParam(name string, known []param) error {
	names := "none"
	if len(known) > 0 {
		names = strings.Join(each(known, func(p param) string { return p.name }), ", ")
	}
	field := fmt.Sprintf("%.*s", domain.MaxNameBytes, name)
	return domain.ErrInvalid.Errorf("is not a query parameter of this route, which takes %s", names).In(field)
}

// A query reads a request's parameters, and keeps an error for the first that is wrong. One that is left out is zero.
type query struct {
	url.Values
	err error
}

func (r *request) query() *query { return &query{Values: r.URL.Query()} }

func (q *query) fail(err error) {
	if q.err == nil {
		q.err = err
	}
}

func (q *query) refuse(name, wanted string) {
	q.fail(domain.ErrInvalid.Errorf("needs %s, not %.40q", wanted, q.Get(name)).In(name))
}

// number reads one that must be there.
func (q *query) number(name string) float64 {
	n, err := strconv.ParseFloat(q.Get(name), 64)
	if err != nil || math.IsNaN(n) {
		q.refuse(name, "a number in the query")
	}
	return n
}

func (q *query) count(name string, least int) int {
	n, err := strconv.Atoi(q.Get(name))
	if q.Get(name) != "" && (err != nil || n < least) {
		q.refuse(name, "a whole number from "+strconv.Itoa(least)+" up")
	}
	return n
}

func (q *query) flag(name string, unset bool) bool {
	if !q.Has(name) {
		return unset
	}
	set, err := strconv.ParseBool(q.Get(name))
	if err != nil {
		q.refuse(name, "true or false")
	}
	return set
}

func (q *query) word(name string, known ...string) string {
	word := q.Get(name)
	if word != "" && !slices.Contains(known, word) {
		q.fail(domain.ErrInvalid.Errorf("%.40q is not one of %s", word, strings.Join(known, ", ")).In(name))
	}
	return word
}

func (q *query) time(name string) time.Time {
	text := strings.ReplaceAll(q.Get(name), " ", "+") // an offset's plus, if it was not escaped
	at, err := time.Parse(time.RFC3339, text)
	if q.Get(name) != "" && err != nil {
		q.refuse(name, "a time such as 2026-01-31T20:00:00Z")
	}
	return at
}

func (q *query) duration(name string) time.Duration {
	d, err := time.ParseDuration(q.Get(name))
	if q.Get(name) != "" && (err != nil || d <= 0) {
		q.refuse(name, "a length of time such as 720h")
	}
	return d
}

// pings reads pairs such as iad:22,fra:95, which may also come one a parameter.
func (q *query) pings(name string) *domain.Pings {
	if !q.Has(name) {
		return nil
	}
	pings := domain.Pings{}
	for pair := range strings.SplitSeq(strings.Join(q.Values[name], ","), ",") {
		colon := strings.LastIndexByte(pair, ':')
		site := pair[:max(0, colon)]
		ms, err := strconv.ParseFloat(pair[colon+1:], 64)
		if _, twice := pings[site]; twice || colon < 0 || err != nil {
			q.refuse(name, "each site once with its milliseconds, such as iad:22,fra:95")
		}
		pings[site] = ms
	}
	return &pings
}
