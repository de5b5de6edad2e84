package expression

import "github.com/expr-lang/expr/ast"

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
