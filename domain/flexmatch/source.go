package flexmatch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/domain"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxParts bounds each of a rule set's lists: attributes, teams, rules and expansions.
const maxParts = domain.MaxSeats

// A ruleSet has every key that the format does. An unknown one is refused, since it might hold a limit.
type ruleSet struct {
	Name, Description   string
	RuleLanguageVersion literal
	PlayerAttributes    []attribute
	Algorithm           struct {
		Strategy, BatchingPreference, BalancedAttribute string
		BackfillPriority, ExpansionAgeSelection         string
		SortByAttributes                                []string
	}
	Teams      []team
	Rules      []rule
	Expansions []expansion
	// These two belong to a matchmaking configuration, and some tools keep them here.
	AcceptanceRequired       bool
	AcceptanceTimeoutSeconds *number
}

type team struct {
	Name, Description                string
	MinPlayers, MaxPlayers, Quantity *number
}

type rule struct {
	Name, Description, Type, Operation, PartyAggregation string
	Measurements                                         oneOrMore
	ReferenceValue, DistanceReference                    *literal
	MinDistance, MaxDistance, MinCount, MaxCount         *number
	MaxLatency                                           *number
	BatchAttribute, Statement                            string
	SortDirection, SortAttribute, MapKey                 string
}

type expansion struct {
	Target, Description string
	Steps               []struct{ WaitTimeSeconds, Value *number }
	// doubled is set if the object has its keys twice, of which JSON keeps the last.
	doubled bool
}

// comments matches a JSON string, so as to pass over it, or a comment.
var comments = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//[^\n]*|(?s:/\*.*?\*/)`)

func parse(text []byte) (*ruleSet, error) {
	if len(text) > domain.MaxRulesBytes {
		return nil, domain.ErrTooLarge.Errorf("the rule set is over the limit of 1 MiB")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, invalid("not text: %v", err)
	}
	text = comments.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return append([]byte(" "), bytes.Repeat([]byte("\n"), bytes.Count(match, []byte("\n")))...)
	})
	err = json.Unmarshal(text, new(json.RawMessage))
	if wrong, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, invalid("line %d: not JSON: %v", 1+bytes.Count(text[:wrong.Offset], []byte("\n")), wrong)
	}
	var set ruleSet
	err = strictly(text, &set)
	switch {
	case err != nil:
		return nil, invalid("not a FlexMatch rule set: %.300v", err)
	case len(set.Teams) == 0:
		return nil, invalid("not a FlexMatch rule set: it has no teams")
	case set.RuleLanguageVersion != "" && set.RuleLanguageVersion != "1.0" && set.RuleLanguageVersion != "1":
		return nil, invalid("ruleLanguageVersion: %.64q is not 1.0", set.RuleLanguageVersion)
	case max(len(set.PlayerAttributes), len(set.Teams), len(set.Rules), len(set.Expansions)) > maxParts:
		return nil, invalid("the limit is %d each of attributes, teams, rules and expansions", maxParts)
	}
	return &set, nil
}

func strictly[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func (r *rule) UnmarshalJSON(text []byte) error {
	type keys rule
	if err := strictly(text, (*keys)(r)); err != nil {
		return fmt.Errorf("rule %.64q: %w", r.Name, err)
	}
	return nil
}

func (e *expansion) UnmarshalJSON(text []byte) error {
	type keys expansion
	e.doubled = bytes.Count(bytes.ToLower(text), []byte(`"target"`)) > 1
	return strictly(text, (*keys)(e))
}

// A literal is a string, or a number or a list as it was written.
type literal string

func (l *literal) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(l))
	}
	*l = literal(text)
	return nil
}

func (l literal) isProperty() bool { return strings.Contains(string(l), "].players") }

func (l literal) number() (*number, error) {
	n := new(number)
	return n, n.UnmarshalJSON([]byte(l))
}

// strings returns those of a list, or else the literal alone.
func (l literal) strings() []string {
	var list []string
	if json.Unmarshal([]byte(l), &list) != nil || list == nil {
		return []string{string(l)}
	}
	return list
}

// A number may be written in quotes.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(text), `" `), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("%.40s is not a number", text)
	}
	*n = number(value)
	return nil
}

func (n *number) isCount(least number) bool {
	return n != nil && *n >= least && *n <= domain.MaxSeats && *n == number(int(*n))
}

// seconds stops at a year, which is past every limit.
func (n number) seconds() time.Duration {
	return time.Duration(math.Ceil(min(float64(n), 365*24*3600) * float64(time.Second)))
}

// oneOrMore is a list of strings, or one alone.
type oneOrMore []string

func (m *oneOrMore) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		*m = make(oneOrMore, 1)
		return json.Unmarshal(text, &(*m)[0])
	}
	return json.Unmarshal(text, (*[]string)(m))
}
