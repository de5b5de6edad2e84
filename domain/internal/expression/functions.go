package expression

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// functions are all that an expression may call. The library's others read the
// clock, show addresses, follow the order of a Go map, or make long texts of short ones.
var functions = strings.Fields(`
	abs all any ceil concat count filter find findIndex findLast findLastIndex first flatten float floor get groupBy
	hasPrefix hasSuffix int keys last len lower map max mean median min none one reduce reverse round sort sortBy
	split sum take trim uniq upper values`)

// These have a space in their names, so that no expression can spell them.
const (
	meterName    = "the meter"
	weighName    = "weigh it"
	loopName     = "loop over"
	wholeName    = "as whole"
	listName     = "as list"
	distanceName = "distance between"
)

var ownFunctions = map[string]func(...any) (any, error){
	"keys":       func(args ...any) (any, error) { return inKeyOrder(args, func(key, _ any) any { return key }) },
	"values":     func(args ...any) (any, error) { return inKeyOrder(args, func(_, value any) any { return value }) },
	weighName:    weigh,
	loopName:     loop,
	wholeName:    asWhole,
	listName:     asList,
	distanceName: distance,
}

// inKeyOrder lists the keys or the values of a map, in an order that is the same on every run.
func inKeyOrder(args []any, pick func(key, value any) any) (any, error) {
	if len(args) != 1 || reflect.ValueOf(args[0]).Kind() != reflect.Map {
		return nil, fmt.Errorf("keys and values take one map")
	}
	type entry struct {
		order string
		item  any
	}
	var entries []entry
	for key, value := range reflect.ValueOf(args[0]).Seq2() {
		switch plain := key.Interface(); plain.(type) {
		case string, int, float64, bool:
			entries = append(entries, entry{fmt.Sprintf("%v %[1]T", plain), pick(plain, value.Interface())})
		default:
			return nil, fmt.Errorf("a map's keys must be strings, numbers or booleans, not %T", plain)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	items := make([]any, len(entries))
	for i := range entries {
		items[i] = entries[i].item
	}
	return items, nil
}

// asWhole lets % take a tag, whose numbers are all floats.
func asWhole(args ...any) (any, error) {
	if number, ok := args[0].(float64); ok && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		return int(number), nil
	}
	return args[0], nil
}

// asList makes a tag of one string a list of one, as it is to every other constraint.
func asList(args ...any) (any, error) {
	if text, ok := args[0].(string); ok {
		return []string{text}, nil
	}
	return args[0], nil
}
