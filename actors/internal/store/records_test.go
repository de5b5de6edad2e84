package store

import (
	"cmp"
	"reflect"
	"strings"
	"testing"
)

// A record embeds a struct of the API. Of two fields with one key, JSON would store at most one.
func TestNoTwoFieldsOfARecordShareAKey(t *testing.T) {
	for _, record := range []reflect.Type{reflect.TypeFor[Ticket](), reflect.TypeFor[Match](), reflect.TypeFor[Player](), reflect.TypeFor[Ratings]()} {
		seen := map[string]bool{}
		for structs := []reflect.Type{record}; len(structs) > 0; structs = structs[1:] {
			for field := range structs[0].Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				switch key := strings.ToLower(cmp.Or(name, field.Name)); {
				case field.Anonymous && name == "":
					structs = append(structs, field.Type)
				case seen[key]:
					t.Errorf("%v has the key %q twice", record, key)
				case key != "-":
					seen[key] = true
				}
			}
		}
	}
}
