package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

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
	items := list.part()
	each := r.visitWith(variable{"#", items}, body.Node)
	rest := r.visitAll(n.Arguments[2:]...)
	switch n.Name {
	case "map":
		return each.part()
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
