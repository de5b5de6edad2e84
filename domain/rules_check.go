package domain

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const maxQueues = 256

// Check returns an [Error] that names the first key with a wrong value.
func (r Rules) Check() error {
	if len(r.Queues) == 0 || len(r.Queues) > maxQueues {
		return ErrInvalid.Errorf("there are %d; there must be from 1 to %d", len(r.Queues), maxQueues).In("queues")
	}
	if err := checkNames(r.Names(), false); err != nil {
		return err.In("queues")
	}
	for _, name := range r.Names() {
		if err := r.Queues[name].check(); err != nil {
			return err.In("queues." + name)
		}
	}
	return r.checkPools()
}

// checkPools keeps two models from pulling one pool's ratings different ways.
func (r Rules) checkPools() error {
	var pools, queues []string
	for _, name := range r.Names() {
		q := r.Queues[name]
		if q.Rating == RatingNone {
			continue
		}
		pool := cmp.Or(q.RatingPool, name)
		i := slices.IndexFunc(pools, func(other string) bool { return strings.EqualFold(other, pool) })
		if i >= 0 && r.Queues[queues[i]].Rating != q.Rating {
			return ErrInvalid.Errorf("pool %q is rated by %s in queue %s; queues that share a pool need one model",
				pool, r.Queues[queues[i]].Rating, queues[i]).In("queues." + name + ".rating")
		}
		pools, queues = append(pools, pool), append(queues, name)
	}
	return nil
}

func (q *Queue) check() *Error {
	if q == nil {
		return ErrInvalid.Errorf("is nil; start from DefaultQueue")
	}
	if err := checkTags(reflect.ValueOf(*q)); err != nil {
		return err
	}
	if err := q.checkShape(); err != nil {
		return err
	}
	if err := checkNames(q.Regions, false); err != nil {
		return err.In("regions")
	}
	if q.RatingPool != "" {
		if err := checkName(q.RatingPool); err != nil {
			return err.In("rating_pool")
		}
	}
	switch {
	case len(q.Regions) > MaxRegions:
		return ErrInvalid.Errorf("there are %d; the limit is %d", len(q.Regions), MaxRegions).In("regions")
	case q.Timeout <= q.Tick:
		return ErrInvalid.Errorf("%v is not longer than a tick, so no ticket would be searched", q.Timeout).In("timeout")
	case q.Search == SearchNarrowing && (q.Teams != 1 || q.MaxParty != 1):
		return ErrInvalid.Errorf("narrowing needs teams: 1 and max_party: 1").In("search")
	}
	return q.checkRanges()
}

func (q *Queue) checkShape() *Error {
	_, fill := spelling(q.Roles, RoleFill)
	switch {
	case q.Seats() == 0:
		return ErrInvalid.Errorf("a team has no seats; list its roles, or give team_size").In("roles")
	case len(q.Roles) > MaxTeamSize:
		return ErrInvalid.Errorf("%d seats; the limit is %d", len(q.Roles), MaxTeamSize).In("roles")
	case len(q.Roles) > 0 && q.TeamSize > 0 && q.TeamSize != len(q.Roles):
		return ErrInvalid.Errorf("%d disagrees with the %d roles; give only one of them", q.TeamSize, len(q.Roles)).In("team_size")
	case fill:
		return ErrInvalid.Errorf("%q is what a player picks for any seat, so it cannot be one", RoleFill).In("roles")
	case q.MaxParty > q.Seats():
		return ErrInvalid.Errorf("%d is more than a team of %d", q.MaxParty, q.Seats()).In("max_party")
	}
	if err := checkNames(q.Roles, true); err != nil {
		return err.In("roles")
	}
	return nil
}

func (q *Queue) checkRanges() *Error {
	regions := slices.Sorted(maps.Keys(q.Bands.Ranges))
	if err := checkNames(regions, false); err != nil {
		return err.In("bands.ranges")
	}
	for _, region := range regions {
		r := q.Bands.Ranges[region]
		_, err := q.Region(region)
		if err != nil {
			return ErrInvalid.Errorf("is not one of the queue's regions").In("bands.ranges." + region)
		}
		if err := checkTags(reflect.ValueOf(r)); err != nil {
			return err.In("bands.ranges." + region)
		}
		if r.MinMMR > r.MaxMMR || r.MinLatencyMS > r.MaxLatencyMS {
			return ErrInvalid.Errorf("a minimum is above its maximum").In("bands.ranges." + region)
		}
	}
	return nil
}

// checkNames wants names that can be told apart. With repeats, a name may come again in the same spelling.
func checkNames(names []string, repeats bool) *Error {
	for i, name := range names {
		if err := checkName(name); err != nil {
			return err
		}
		if name != strings.TrimSpace(name) {
			return ErrInvalid.Errorf("%q has outer spaces", name)
		}
		if earlier, again := spelling(names[:i], name); again && (!repeats || earlier != name) {
			return ErrInvalid.Errorf("%q and %q are the same name", earlier, name)
		}
	}
	return nil
}

// CheckID returns an error, for the given field, unless id is fit to be an id or a name.
func CheckID(field, id string) error {
	if err := checkName(id); err != nil {
		return err.In(field)
	}
	return nil
}

func checkName(name string) *Error {
	switch {
	case len(name) <= MaxNameBytes && isWord(name):
	case strings.TrimSpace(name) == "":
		return ErrInvalid.Errorf("is missing or empty")
	case len(name) > MaxNameBytes:
		return ErrInvalid.Errorf("is %d bytes long; the limit is %d", len(name), MaxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return ErrInvalid.Errorf("%q has a control character or is not UTF-8", name)
	}
	return nil
}

// checkTags holds a struct's fields to their range and oneof tags.
func checkTags(v reflect.Value) *Error {
	for field, value := range v.Fields() {
		var err *Error
		if limits, ok := field.Tag.Lookup("range"); ok {
			err = checkRange(value, limits)
		} else if list, ok := field.Tag.Lookup("oneof"); ok && !slices.Contains(strings.Split(list, ","), value.String()) {
			err = ErrInvalid.Errorf("%q is not one of %s", value.String(), strings.ReplaceAll(list, ",", ", "))
		} else if value.Kind() == reflect.Struct {
			err = checkTags(value)
		}
		if err != nil {
			return err.In(keyOf(field))
		}
	}
	return nil
}

func checkRange(value reflect.Value, limits string) *Error {
	low, high, _ := strings.Cut(limits, ",")
	number := func(limit string) float64 {
		if d, err := time.ParseDuration(limit); err == nil {
			return float64(d)
		}
		n, _ := strconv.ParseFloat(limit, 64)
		return n
	}
	if n := value.Convert(reflect.TypeFor[float64]()).Float(); n >= number(low) && n <= number(high) {
		return nil
	}
	return ErrInvalid.Errorf("%v is not from %s to %s", value.Interface(), low, high)
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}
