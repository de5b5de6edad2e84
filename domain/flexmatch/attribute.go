package flexmatch

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

const (
	typeNumber = "number"
	typeString = "string"
	typeList   = "string_list"
	typeMap    = "string_number_map"
)

type attribute struct {
	Name, Description, Type string
	Default                 json.RawMessage

	// isMMR is set if tickets give it as mmr, and not as a tag.
	isMMR bool
	// readers counts the measurements and references that read it.
	readers int
	// tags names the tag that holds it under each aggregation that some rule needs. The first has its own name.
	tags map[domain.Aggregation]string
}

// ownValue is no aggregation: each player of a party counts by their own value.
const ownValue domain.Aggregation = ""

func (t *translation) attributes(mmr string) error {
	t.queue.Tags = map[string]domain.Tag{}
	seen := map[string]string{}
	for i := range t.source.PlayerAttributes {
		a := &t.source.PlayerAttributes[i]
		if earlier, again := seen[domain.Fold(a.Name)]; again {
			return invalid("attributes %.64q and %.64q would be one tag, since names of tags ignore letter case",
				earlier, a.Name)
		}
		seen[domain.Fold(a.Name)] = a.Name
		a.isMMR = mmr != "" && domain.Fold(a.Name) == domain.Fold(mmr)
		a.tags = map[domain.Aggregation]string{}
		if err := t.attribute(a); err != nil {
			return invalid("attribute %.64q: %v", a.Name, err)
		}
	}
	if mmr != "" && !t.hasAttribute(mmr) {
		return invalid("--mmr: the rule set has no attribute %.64q", mmr)
	}
	return nil
}

func (t *translation) attribute(a *attribute) error {
	tag, err := a.defaultTag()
	switch {
	case err != nil:
		return err
	case a.isMMR && a.Type != typeNumber:
		return invalid("is a %s, and --mmr needs a number", a.Type)
	case a.Type == typeMap:
		t.note("attribute %q is left out: a tag cannot be a map, so send it in data", a.Name)
	case tag == nil:
	case a.isMMR:
		t.queue.StartMMR = *tag.Number
	case slices.ContainsFunc(tag.Values, func(value string) bool { return strings.TrimSpace(value) == "" }):
		t.note("attribute %q is stricter: a tag cannot be empty, so it has no default", a.Name)
	default:
		t.queue.Tags[a.Name] = *tag
	}
	return t.check()
}

// defaultTag returns nil for an attribute that has no default which a tag could hold.
func (a *attribute) defaultTag() (*domain.Tag, error) {
	var tag domain.Tag
	var err error
	switch {
	case !slices.Contains([]string{typeNumber, typeString, typeList, typeMap}, a.Type):
		return nil, invalid("the type %.64q is not one of number, string, string_list and string_number_map", a.Type)
	case a.Default == nil || string(a.Default) == "null" || a.Type == typeMap:
		return nil, nil
	case a.Type == typeNumber:
		tag.Number = new(float64)
		err = json.Unmarshal(a.Default, (*number)(tag.Number))
	default:
		err = json.Unmarshal(a.Default, (*oneOrMore)(&tag.Values))
		tag.List = a.Type == typeList
	}
	if err != nil || a.Type == typeString && len(tag.Values) != 1 {
		return nil, invalid("its default is not a %s", a.Type)
	}
	return &tag, nil
}

// attributeNamed is nil if there is none.
func (t *translation) attributeNamed(name string) *attribute {
	for i := range t.source.PlayerAttributes {
		if a := &t.source.PlayerAttributes[i]; a.Name == name {
			return a
		}
	}
	return nil
}

// hasAttribute ignores letter case, as the names of tags do.
func (t *translation) hasAttribute(name string) bool {
	return slices.ContainsFunc(t.source.PlayerAttributes, func(a attribute) bool {
		return domain.Fold(a.Name) == domain.Fold(name)
	})
}

// aggregationOf returns how a rule that asks for some aggregation sees a party's values of a property.
func (t *translation) aggregationOf(p property, asked domain.Aggregation) domain.Aggregation {
	ofLists := asked == domain.ByUnion || asked == domain.ByIntersection
	switch {
	case t.queue.MaxParty == 1 || p.attribute == nil:
		return ownValue
	case p.attribute.Type == typeList && ofLists, p.attribute.Type == typeNumber && !ofLists:
		return asked
	case p.attribute.Type == typeList:
		return domain.ByUnion
	}
	return ownValue
}

// tagOf returns the tag in which the rules see a property's attribute under an aggregation, and sets the queue up
// for it.
func (t *translation) tagOf(p property, asked domain.Aggregation) string {
	a, q := p.attribute, t.queue
	by := t.aggregationOf(p, asked)
	name, known := a.tags[by]
	if !known {
		name = a.Name
		if len(a.tags) > 0 {
			name += "_" + string(by)
			for t.hasAttribute(name) {
				name += "_"
			}
		}
		a.tags[by] = name
	}
	for _, tag := range []string{a.Name, name} {
		if a.Type != typeNumber && !q.IsExact(tag) {
			q.ExactTags = append(q.ExactTags, tag)
		}
	}
	partyTag := domain.PartyTag{Tag: a.Name, By: by}
	if name != a.Name {
		partyTag.As = name
	}
	needed := partyTag.As != "" || p.feels(by)
	if needed && !slices.Contains(q.PartyTags, partyTag) {
		q.PartyTags = append(q.PartyTags, partyTag)
	}
	return name
}
