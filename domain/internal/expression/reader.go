package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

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
	return of.part()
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
