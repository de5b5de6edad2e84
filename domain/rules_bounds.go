package domain

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// checkBounds holds a struct's fields to their range and oneof tags. A key that may be omitted may be zero.
func checkBounds(v reflect.Value) *Error {
	for field, value := range v.Fields() {
		omitted := value.IsZero() && strings.HasSuffix(field.Tag.Get("yaml"), ",omitempty")
		if !field.IsExported() || omitted {
			continue
		}
		if err := checkField(reflect.Indirect(value), field.Tag); err != nil {
			return err.In(keyOf(field))
		}
	}
	return nil
}

func checkField(value reflect.Value, tag reflect.StructTag) *Error {
	if limits, ok := tag.Lookup("range"); ok {
		return checkRange(value, limits)
	}
	if list, ok := tag.Lookup("oneof"); ok {
		if allowed := strings.Split(list, ","); !slices.Contains(allowed, value.String()) {
			return notOneOf(value.String(), allowed)
		}
	}
	if value.Kind() == reflect.Struct {
		return checkBounds(value)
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
