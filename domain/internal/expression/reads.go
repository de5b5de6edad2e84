package expression

// Fields is a set of things that an expression may read, besides tags.
type Fields uint16

// Each field is named as in an expression.
const (
	ID Fields = 1 << iota
	Ticket
	MMR
	PartySize
	Role
	Latency
	TeamName
	Teams
)

var fieldsByName = map[string]Fields{
	"id": ID, "ticket": Ticket, "mmr": MMR, "party_size": PartySize, "role": Role, "latency_ms": Latency,
	"name": TeamName,
}

// Reads is what can be told of an expression from its text.
type Reads struct {
	Fields Fields
	Tags   []TagUse
	// Literals are the strings that it compares with a tag, a role or a team's name.
	Literals []Literal
	// Nodes is the size of its tree.
	Nodes int
}

// A TagUse is a tag that an expression names, and what it seems to take the tag for.
type TagUse struct {
	Name         string // folded
	List, Number bool
	// Strings and Numbers are those that it compares the tag with.
	Strings []string
	Numbers []float64
}

// A Literal is a string that must equal one of some tags or fields, or be a Part of one, to have any effect.
type Literal struct {
	Text   string
	Part   bool
	Tags   []string
	Fields Fields
	At     Position
}
