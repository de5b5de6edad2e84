package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// askingFunctions take a body that must give true or false.
var askingFunctions = []string{
	"all", "any", "none", "one", "count", "filter", "find", "findLast", "findIndex", "findLastIndex",
}

// checkTruths refuses a tree that takes a tag for true or false. No tag is either, but the library cannot know that,
// and the rule would keep everyone apart or nobody.
func checkTruths(root ast.Node) error {
	var fault error
	refuseTags := func(nodes ...ast.Node) {
		for _, node := range nodes {
			if name, ok := tagNameOf(node); ok && fault == nil {
				fault = faultAt(node, "the tag %.40s is never true or false; compare it with a string or a number, "+
					"such as 'yes' or 1", name)
			}
		}
	}
	refuseTags(root)
	ast.Find(root, func(node ast.Node) bool {
		refuseTags(takenForTruths(node)...)
		return false
	})
	return fault
}

// takenForTruths returns the children of a node that it expects to be true or false.
func takenForTruths(node ast.Node) []ast.Node {
	switch n := node.(type) {
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			return []ast.Node{n.Node}
		}
	case *ast.BinaryNode:
		isLogical := slices.Contains([]string{"&&", "||", "and", "or"}, n.Operator)
		isEquality := n.Operator == "==" || n.Operator == "!="
		if isLogical || isEquality && (isTruth(n.Left) || isTruth(n.Right)) {
			return []ast.Node{n.Left, n.Right}
		}
	case *ast.ConditionalNode:
		return []ast.Node{n.Cond}
	case *ast.BuiltinNode:
		if body := predicateOf(n); body != nil && slices.Contains(askingFunctions, n.Name) {
			return []ast.Node{body.Node}
		}
	}
	return nil
}

func isTruth(node ast.Node) bool {
	_, ok := node.(*ast.BoolNode)
	return ok
}

// tagNameOf returns the tag that a node reads, if it is such as player.tags.level.
func tagNameOf(node ast.Node) (string, bool) {
	member, ok := node.(*ast.MemberNode)
	if !ok {
		return "", false
	}
	owner, ok := member.Node.(*ast.MemberNode)
	if !ok {
		return "", false
	}
	if ownerName, _ := nameOf(owner); ownerName != "tags" {
		return "", false
	}
	return nameOf(member)
}
