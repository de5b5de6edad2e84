package expression

import (
	"math"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/vm"
	"github.com/expr-lang/expr/vm/runtime"
)

// compileGrade returns a program that says how far a check is from true, which is what lets
// the search repair a line-up step by step. It only guides, so it is nil where it cannot be had.
func compileGrade(source string, config *conf.Config, fold func(string) string) *vm.Program {
	tree, _, err := parse(source, config, fold)
	if err != nil {
		return nil
	}
	tree.Node = graded(tree.Node, true)
	if _, plain := tree.Node.(*ast.ConditionalNode); plain {
		return nil
	}
	if _, err := checker.Check(tree, config); err != nil {
		return nil
	}
	program, _ := assemble(tree, config)
	return program
}

var opposites = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

var comparisons = map[string]func(a, b any) bool{
	"<": runtime.Less, "<=": runtime.LessOrEqual, ">": runtime.More, ">=": runtime.MoreOrEqual, "==": runtime.Equal,
	"!=": func(a, b any) bool { return !runtime.Equal(a, b) },
}

// graded turns a condition into a number: 0 if it is as wanted, and otherwise about how many things must change.
func graded(node ast.Node, want bool) ast.Node {
	switch n := node.(type) {
	case *ast.VariableDeclaratorNode:
		n.Expr = graded(n.Expr, want)
		return n
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			return graded(n.Node, !want)
		}
	case *ast.BinaryNode:
		if number := gradedOperator(n, want); number != nil {
			return number
		}
	case *ast.BuiltinNode:
		if number := gradedLoop(n, want); number != nil {
			return number
		}
	}
	met, unmet := &ast.FloatNode{Value: 0}, &ast.FloatNode{Value: 1}
	if !want {
		met, unmet = unmet, met
	}
	return &ast.ConditionalNode{Ternary: true, Cond: node, Exp1: met, Exp2: unmet}
}

func gradedOperator(n *ast.BinaryNode, want bool) ast.Node {
	switch n.Operator {
	case "&&", "and", "||", "or":
		left, right := graded(n.Left, want), graded(n.Right, want)
		if isAnd := n.Operator == "&&" || n.Operator == "and"; isAnd == want {
			return &ast.BinaryNode{Operator: "+", Left: left, Right: right}
		}
		return &ast.BuiltinNode{Name: "min", Arguments: []ast.Node{left, right}}
	}
	operator, compares := opposites[n.Operator]
	if !compares {
		return nil
	}
	if want {
		operator = n.Operator
	}
	return &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: distanceName},
		Arguments: []ast.Node{n.Left, &ast.StringNode{Value: operator}, n.Right},
	}
}

// gradedLoop sums over the items, where each of them must be as wanted.
func gradedLoop(n *ast.BuiltinNode, want bool) ast.Node {
	body := predicateOf(n)
	eachIsTrue := n.Name == "all" && want
	eachIsFalse := n.Name == "none" && want || n.Name == "any" && !want
	if body == nil || !eachIsTrue && !eachIsFalse {
		return nil
	}
	body.Node = graded(body.Node, eachIsTrue)
	n.Name = "sum"
	return n
}

// distance takes two values with an operator between them. Counts are as far from
// keeping it as they differ, and other numbers by how much they differ for their size.
func distance(args ...any) (any, error) {
	left, operator, right := args[0], args[1].(string), args[2]
	if comparisons[operator](left, right) {
		return 0.0, nil
	}
	a, aIsCount := numberOf(left)
	b, bIsCount := numberOf(right)
	gap := math.Abs(a - b)
	switch {
	case math.IsNaN(gap):
		return 1.0, nil
	case !aIsCount || !bIsCount:
		return 1 + math.Sqrt(gap/(1+min(math.Abs(a), math.Abs(b)))), nil
	case operator == "<" || operator == ">":
		return gap + 1, nil
	}
	return max(gap, 1), nil
}

// numberOf returns NaN for what is no number.
func numberOf(value any) (number float64, isCount bool) {
	switch v := value.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, false
	}
	return math.NaN(), false
}
