package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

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

// An origin is all that a value may have come from.
type origin struct {
	tags   uint64 // by their places in Reads.Tags
	fields Fields
	texts  []*ast.StringNode
	// numbers are literals too.
	numbers []float64
	// isTag is set for a tag itself, people for what may hold players or teams,
	// keyed for what may hold a map, and computed for what may hold any string.
	isTag, people, keyed, computed bool
}

const (
	// mostTags is how many an origin can tell apart, and more than a player may have.
	mostTags = 64
	// mostLiterals keeps the origins of variables that are made of each other from doubling.
	mostLiterals = 256
)

func (o origin) with(other origin) origin {
	return origin{
		tags: o.tags | other.tags, fields: o.fields | other.fields,
		texts: joined(o.texts, other.texts), numbers: joined(o.numbers, other.numbers),
		people: o.people || other.people, keyed: o.keyed || other.keyed, computed: o.computed || other.computed,
	}
}

func joined[T any](a, b []T) []T {
	both := slices.Concat(a, b)
	return both[:min(len(both), mostLiterals)]
}

// A reader walks a tree once. It finds what the tree reads, refuses what no expression may do, and folds tags' names.
type reader struct {
	Reads
	tree  *parser.Tree
	fold  func(string) string
	depth int
	// scope has the variables that are in force, the innermost last. A loop's item is called "#".
	scope []variable
	err   error
}

type variable struct {
	name string
	origin
}

func read(tree *parser.Tree, fold func(string) string) (Reads, error) {
	r := reader{tree: tree, fold: fold}
	r.visit(tree.Node)
	return r.Reads, r.err
}

func (r *reader) refuse(node ast.Node, format string, args ...any) origin {
	if r.err == nil {
		r.err = faultAt(node, format, args...)
	}
	return origin{}
}

func (r *reader) visit(node ast.Node) origin {
	if node == nil {
		return origin{}
	}
	if r.depth >= MaxDepth {
		return r.refuse(node, "is nested more than %d deep", MaxDepth)
	}
	r.Nodes++
	r.depth++
	defer func() { r.depth-- }()
	switch n := node.(type) {
	case *ast.NilNode, *ast.BoolNode:
		return origin{}
	case *ast.IntegerNode:
		return origin{numbers: []float64{float64(n.Value)}}
	case *ast.FloatNode:
		return origin{numbers: []float64{n.Value}}
	case *ast.StringNode:
		return origin{texts: []*ast.StringNode{n}}
	case *ast.IdentifierNode:
		return r.identifier(n)
	case *ast.PointerNode:
		return r.pointer(n)
	case *ast.MemberNode:
		return r.member(n)
	case *ast.BinaryNode:
		return r.operator(n)
	case *ast.BuiltinNode:
		return r.function(n)
	case *ast.CallNode:
		return r.call(n)
	case *ast.UnaryNode:
		return origin{tags: r.visit(n.Node).tags}
	case *ast.ChainNode:
		return r.visit(n.Node)
	case *ast.SliceNode:
		r.visitAll(n.From, n.To)
		return r.visit(n.Node).with(origin{computed: true})
	case *ast.ConditionalNode:
		r.visit(n.Cond)
		return r.visitAll(n.Exp1, n.Exp2)
	case *ast.VariableDeclaratorNode:
		return r.visitWith(variable{n.Name, r.visit(n.Value)}, n.Expr)
	case *ast.SequenceNode:
		return r.visitAll(n.Nodes...)
	case *ast.ArrayNode:
		return r.visitAll(n.Nodes...)
	case *ast.MapNode:
		return r.visitAll(n.Pairs...).with(origin{keyed: true})
	case *ast.PairNode:
		r.visit(n.Key)
		return r.visit(n.Value)
	}
	return r.refuse(node, "an expression cannot use %.40s", node)
}

func (r *reader) visitAll(nodes ...ast.Node) (all origin) {
	for _, node := range nodes {
		all = all.with(r.visit(node))
	}
	return all
}

func (r *reader) visitWith(v variable, node ast.Node) origin {
	r.scope = append(r.scope, v)
	defer func() { r.scope = r.scope[:len(r.scope)-1] }()
	return r.visit(node)
}

func (r *reader) lookUp(name string) (origin, bool) {
	for _, v := range slices.Backward(r.scope) {
		if v.name == name {
			return v.origin, true
		}
	}
	return origin{}, false
}

func (r *reader) identifier(n *ast.IdentifierNode) origin {
	if strings.HasPrefix(n.Value, "$env") {
		return r.refuse(n, "unknown name %s", n.Value)
	}
	if known, ok := r.lookUp(n.Value); ok {
		return known
	}
	if n.Value == "teams" {
		r.Fields |= Teams
	}
	return origin{people: true}
}

func (r *reader) pointer(n *ast.PointerNode) origin {
	if n.Name == "acc" {
		return origin{people: true, keyed: true, computed: true}
	}
	item, _ := r.lookUp("#")
	return item
}

// nameOf returns the name that a member is picked by, unless that is computed.
func nameOf(n *ast.MemberNode) (string, bool) {
	if name, ok := n.Property.(*ast.StringNode); ok {
		return name.Value, true
	}
	return "", false
}

func (r *reader) member(n *ast.MemberNode) origin {
	name, named := nameOf(n)
	if owner, ok := n.Node.(*ast.MemberNode); ok && named {
		if ownerName, _ := nameOf(owner); ownerName == "tags" {
			r.visit(owner.Node)
			return r.tag(n.Property.(*ast.StringNode))
		}
	}
	owner := r.visit(n.Node)
	if !named {
		return r.item(owner, n.Property)
	}
	switch field := fieldsByName[name]; {
	case name == "tags":
		return r.refuse(n.Property, "tags must be followed by the name of one, as in tags.level")
	case field != 0:
		r.Fields |= field
		if !owner.keyed {
			return origin{fields: field}
		}
	case name == "players" && !owner.keyed:
		return origin{people: true}
	case !owner.keyed:
		return r.refuse(n.Property, "there is no field %.40q; a tag is read as tags.%.40[1]s", name)
	}
	return owner.with(origin{computed: true})
}

// item is one of a list or a map. A key that is computed could name any field of a player.
func (r *reader) item(of origin, key ast.Node) origin {
	r.visit(key)
	r.takeForList(of)
	if _, counted := key.(*ast.IntegerNode); of.people && !counted {
		r.Fields |= ID | Ticket | MMR | PartySize | Role | Latency
	}
	return of.with(origin{})
}

func (r *reader) tag(name *ast.StringNode) origin {
	name.Value = r.fold(name.Value)
	at := slices.IndexFunc(r.Tags, func(t TagUse) bool { return t.Name == name.Value })
	if at < 0 && len(r.Tags) == mostTags {
		return r.refuse(name, "names more than %d tags", mostTags)
	}
	if at < 0 {
		at = len(r.Tags)
		r.Tags = append(r.Tags, TagUse{Name: name.Value})
	}
	return origin{tags: 1 << at, isTag: true}
}

// tagsOf lists those that a value may have come from.
func (r *reader) tagsOf(o origin) (tags []*TagUse) {
	for i := range r.Tags {
		if o.tags&(1<<i) != 0 {
			tags = append(tags, &r.Tags[i])
		}
	}
	return tags
}

func (r *reader) takeForList(o origin) {
	for _, tag := range r.tagsOf(o) {
		tag.List = tag.List || o.isTag
	}
}

// takeForNumber returns the origin of a number that is computed from a value.
func (r *reader) takeForNumber(o origin) origin {
	for _, tag := range r.tagsOf(o) {
		tag.Number = true
	}
	return origin{tags: o.tags, numbers: o.numbers}
}

// tellApart notes that values are compared, which for players takes their ids.
func (r *reader) tellApart(o origin) {
	if o.people {
		r.Fields |= ID
	}
}

func (r *reader) operator(n *ast.BinaryNode) origin {
	left, right := r.visit(n.Left), r.visit(n.Right)
	both := left.with(right)
	switch n.Operator {
	case "??":
		return both
	case "in":
		r.takeForList(right)
		fallthrough
	case "==", "!=":
		r.tellApart(origin{people: left.people && right.people})
		r.compare(left, right, false)
		r.compare(right, left, false)
	case "contains", "startsWith", "endsWith":
		r.compare(left, right, true)
	case "matches":
		r.checkPattern(n.Right)
	case "<", "<=", ">", ">=":
		if len(both.texts) == 0 {
			r.compare(r.takeForNumber(left), right, false)
			r.compare(r.takeForNumber(right), left, false)
		}
	case "+":
		if len(both.texts) > 0 {
			return origin{computed: true}
		}
		fallthrough
	case "-", "*", "/", "%", "**", "^", "..":
		return r.takeForNumber(both).with(origin{computed: true})
	}
	return origin{}
}

// compare notes the literals of one value that another is held against.
func (r *reader) compare(value, with origin, part bool) {
	var names []string
	for _, tag := range r.tagsOf(value) {
		names = append(names, tag.Name)
		tag.Numbers = joined(tag.Numbers, with.numbers)
		tag.Number = tag.Number || len(with.numbers) > 0
		for _, text := range with.texts {
			tag.Strings = joined(tag.Strings, []string{text.Value})
		}
	}
	mayBeAnything := value.computed || len(value.texts) > 0 || value.fields&(ID|Ticket) != 0
	if mayBeAnything || names == nil && value.fields&(Role|TeamName) == 0 {
		return
	}
	for _, text := range with.texts {
		if len(r.Literals) < MaxBytes {
			at := positionOf(text.Location(), r.tree.Source)
			r.Literals = append(r.Literals, Literal{text.Value, part, names, value.fields, at})
		}
	}
}

func (r *reader) checkPattern(node ast.Node) {
	pattern, ok := node.(*ast.StringNode)
	if !ok {
		r.refuse(node, "matches needs a pattern in quotes")
		return
	}
	if r.err != nil {
		return
	}
	switch instructions, err := instructionsOf(pattern.Value); {
	case err != nil:
		r.refuse(node, "%v", err)
	case instructions > mostInstructions:
		r.refuse(node, "the pattern is too large")
	}
}

func (r *reader) unknownFunction(node ast.Node, name string) origin {
	return r.refuse(node, "there is no function %.40s here", name)
}

func (r *reader) call(n *ast.CallNode) origin {
	callee, ok := n.Callee.(*ast.IdentifierNode)
	if !ok {
		return r.refuse(n, "only a function can be called")
	}
	if callee.Value != "keys" && callee.Value != "values" {
		return r.unknownFunction(n, callee.Value)
	}
	return r.visitAll(n.Arguments...).with(origin{computed: true})
}

func (r *reader) function(n *ast.BuiltinNode) origin {
	if !slices.Contains(functions, n.Name) {
		return r.unknownFunction(n, n.Name)
	}
	if body := predicateOf(n); body != nil {
		return r.loop(n, body)
	}
	if len(n.Arguments) == 0 {
		return origin{}
	}
	first := r.visit(n.Arguments[0])
	if n.Name == "get" && len(n.Arguments) == 2 {
		return r.item(first, n.Arguments[1])
	}
	all := first.with(r.visitAll(n.Arguments[1:]...))
	switch n.Name {
	case "abs", "ceil", "floor", "round", "max", "min", "mean", "median", "sum":
		return r.takeForNumber(all).with(origin{people: all.people, keyed: all.keyed})
	case "lower", "upper", "trim", "split", "int", "float", "hasPrefix", "hasSuffix":
		return origin{computed: true}
	case "len", "count":
		r.takeForList(first)
		return origin{}
	case "uniq":
		r.tellApart(all)
	}
	r.takeForList(first)
	return all
}

func (r *reader) loop(n *ast.BuiltinNode, body *ast.PredicateNode) origin {
	list := r.visit(n.Arguments[0])
	r.takeForList(list)
	items := list.with(origin{})
	each := r.visitWith(variable{"#", items}, body.Node)
	rest := r.visitAll(n.Arguments[2:]...)
	switch n.Name {
	case "map":
		return each.with(origin{})
	case "sum":
		return r.takeForNumber(each)
	case "reduce":
		return items.with(each).with(rest)
	case "groupBy":
		r.tellApart(each)
		return items.with(origin{keyed: true})
	case "filter", "find", "findLast", "sortBy":
		return items
	}
	return origin{}
}
