package view

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// These are the fields that some audience knowingly does not see.
const (
	mmr         = " Players.MMR Players.RoleMMR MMRRange.Min MMRRange.Max"
	tags        = " Tags Requires Players.Tags Players.Requires"
	data        = " Data Players.Data"
	avoids      = " Avoid Players.Avoid"
	connection  = " Connection"
	joinSecrets = " PlayerConnections"
	bookkeeping = " AvoidTags"
)

func TestEveryFieldOfATicketIsListedOrKnowinglyHidden(t *testing.T) {
	token := func(shown ...string) func(domain.Ticket) domain.Ticket {
		return func(t domain.Ticket) domain.Ticket { return Token(t, word, &domain.Queue{Show: shown}) }
	}
	for _, c := range []struct {
		audience string
		view     func(domain.Ticket) domain.Ticket
		hidden   string
	}{
		{"a token", token(), mmr + tags + data + avoids},
		{"a token under show: [mmr]", token("mmr"), tags + data + avoids},
		{"a token under show: [tags]", token("tags"), mmr + data + avoids},
		{"a token under show: [data]", token("data"), mmr + tags + avoids},
		{"a token under show: [mmr, tags, data]", token("mmr", "tags", "data"), avoids},
		{
			"another player's token, whose queue is gone",
			func(t domain.Ticket) domain.Ticket { return Token(t, "another", nil) },
			mmr + tags + data + avoids + joinSecrets,
		},
		{"the read key", ReadKey.Ticket, avoids + connection + joinSecrets},
		{"events", Events.Ticket, joinSecrets},
		{"events with secrets", EventsWithSecrets.Ticket, ""},
	} {
		wantHidden(t, c.audience, c.view, c.hidden+bookkeeping)
	}
}

func TestEveryFieldOfAMatchIsListedOrKnowinglyHidden(t *testing.T) {
	wantHidden(t, "the read key", ReadKey.Match, connection)
	wantHidden(t, "events", Events.Match, "")
	wantHidden(t, "events with secrets", EventsWithSecrets.Match, "")
	wantHidden(t, "the webhook", Webhook.Match, "")
}

// wantHidden shows an audience a record with every field set, and wants just some to be missing.
func wantHidden[R any](t *testing.T, audience string, view func(R) R, hidden string) {
	t.Helper()
	var record R
	fill(reflect.ValueOf(&record).Elem())
	whole, seen := fieldsOf(record), fieldsOf(view(record))
	for _, path := range slices.Sorted(maps.Keys(whole)) {
		switch knowingly := slices.Contains(strings.Fields(hidden), path); {
		case knowingly && !seen[path].IsZero():
			t.Errorf("%s sees %T.%s", audience, record, path)
		case !knowingly && !reflect.DeepEqual(seen[path].Interface(), whole[path].Interface()):
			t.Errorf("%s does not see %T.%s; list it in the view, or name it as hidden here", audience, record, path)
		}
	}
}

// word is every string of a filled record.
const word = "x"

// fill sets all that a value has or points to, and gives each list and map one item.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(1, 0)))
			return
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value)
			}
		}
	case reflect.Pointer:
		v.Set(filled(v.Type().Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.Append(v, filled(v.Type().Elem())))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(filled(v.Type().Key()), filled(v.Type().Elem()))
	case reflect.String:
		v.SetString(word)
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func filled(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	fill(v)
	return v
}

// fieldsOf returns a record's innermost fields, by paths such as Players.MMR. What is missing counts as zero.
func fieldsOf[R any](record R) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	var walk func(prefix string, v reflect.Value)
	walk = func(prefix string, v reflect.Value) {
		for field, value := range v.Fields() {
			inner := firstItem(value)
			switch {
			case !field.IsExported():
			case field.Anonymous:
				walk(prefix, inner)
			case inner.Kind() == reflect.Struct && inner.Type() != reflect.TypeFor[time.Time]():
				walk(prefix+field.Name+".", inner)
			default:
				fields[prefix+field.Name] = value
			}
		}
	}
	walk("", reflect.ValueOf(record))
	return fields
}

// firstItem looks into a pointer or a list. It leaves any other value as it is.
func firstItem(v reflect.Value) reflect.Value {
	switch {
	case v.Kind() != reflect.Pointer && v.Kind() != reflect.Slice:
		return v
	case v.IsNil():
		return reflect.Zero(v.Type().Elem())
	case v.Kind() == reflect.Slice:
		return v.Index(0)
	}
	return v.Elem()
}
