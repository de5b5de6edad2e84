package strictyaml

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// scalar reads a single value, quoted or not. A field with a oneof tag is a
// word from a fixed list, and is read in lower case.
func scalar(node *yaml.Node, v reflect.Value, path string, tag reflect.StructTag) error {
	if node.Kind != yaml.ScalarNode {
		return wrong(node, path, "needs a single value")
	}
	word := strings.ToLower(strings.TrimSpace(node.Value))
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, err := time.ParseDuration(strings.ReplaceAll(word, " ", ""))
		if err != nil {
			return wrong(node, path, "%.64q is not a duration, such as 12s or 1m30s", node.Value)
		}
		v.SetInt(int64(d))
	case v.Kind() == reflect.Bool:
		on := word == "true" || word == "yes" || word == "on"
		if !on && word != "false" && word != "no" && word != "off" {
			return wrong(node, path, "%.64q is not true or false", node.Value)
		}
		v.SetBool(on)
	case v.Kind() == reflect.String && tag.Get("oneof") != "":
		v.SetString(word)
	case v.Kind() == reflect.String:
		v.SetString(node.Value)
	default:
		n, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return wrong(node, path, "%.64q is not a number", node.Value)
		}
		if !v.CanFloat() && (n != math.Trunc(n) || math.Abs(n) > math.MaxInt32) {
			return wrong(node, path, "%.64q is not a whole number below 2147483648", node.Value)
		}
		v.Set(reflect.ValueOf(n).Convert(v.Type()))
	}
	return nil
}
