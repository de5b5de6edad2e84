package expression

import (
	"errors"
	"reflect"
	"regexp/syntax"

	"github.com/expr-lang/expr/ast"
)

// The library bounds a run's memory but not its time. So a program is rewritten to pay a meter, in steps, before
// it does anything whose cost its text does not bound: a loop, or an operation on a list or a string.

const (
	// bytesPerStep is how much of a string a step pays for.
	bytesPerStep = 32
	// sortSteps is what it costs, for each item, to put a list in order.
	sortSteps = 4
	// quadratic stands in for the rate of work that grows with the square of a value's parts.
	quadratic = -1
	// mostInstructions bounds a regular expression, whose repeats can be far longer than its text.
	mostInstructions = 1000
)

var errBudget = errors.New("it takes more steps than its budget")

// A meter has the steps that a run has left.
type meter struct{ left int }

func (m *meter) spend(steps int) error {
	m.left -= steps
	if m.left < 0 {
		return errBudget
	}
	return nil
}

// weigh takes a meter, a value and a rate, and passes the value on. It charges the rate for each of its parts.
func weigh(args ...any) (any, error) {
	m, value, rate := args[0].(*meter), args[1], args[2].(int)
	parts := weight(value, m.left)
	if rate == quadratic {
		rate = 1 + parts/sortSteps
	}
	return value, m.spend(parts * rate)
}

// loop takes the same, and charges the rate for each item of a list.
func loop(args ...any) (any, error) {
	m, list, rate := args[0].(*meter), args[1], args[2].(int)
	switch v := reflect.ValueOf(list); v.Kind() {
	case reflect.Slice, reflect.String, reflect.Map:
		return list, m.spend(v.Len() * rate)
	}
	return list, nil
}

// weight counts the parts of a value, however deep they lie. It stops once they are over a limit.
func weight(value any, limit int) int {
	switch v := value.(type) {
	case nil, bool, int, float64:
		return 1
	case string:
		return 1 + len(v)/bytesPerStep
	case []string:
		return 1 + len(v)
	case []any:
		parts := 1
		for i := 0; i < len(v) && parts <= limit; i++ {
			parts += weight(v[i], limit-parts)
		}
		return parts
	case *team:
		return playerParts * (1 + len(v.Players))
	case team:
		return weight(&v, limit)
	}
	return weightByReflection(reflect.ValueOf(value), limit)
}

// playerParts is what it costs to compare two players.
const playerParts = 8

func weightByReflection(v reflect.Value, limit int) int {
	parts := 1
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		for _, item := range v.Seq2() {
			parts += weight(item.Interface(), limit-parts)
			if parts > limit {
				return limit + 1 // the same whichever of a map's items came first
			}
		}
	case reflect.Pointer, reflect.Struct:
		parts = playerParts
	}
	return parts
}

// metering rewrites a tree, which has its types, to pay the meter.
type metering struct{}

func (metering) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		meterOperator(node, n)
	case *ast.BuiltinNode:
		meterFunction(node, n)
	case *ast.CallNode:
		for i := range n.Arguments {
			charge(&n.Arguments[i], weighName, sortSteps)
		}
	case *ast.MemberNode:
		charge(&n.Property, weighName, 1)
	case *ast.ArrayNode, *ast.MapNode:
		// A list may hold another twice, and so double in size for one step, unless it is weighed as it is made.
		charge(node, weighName, 1)
	}
}

func meterOperator(node *ast.Node, n *ast.BinaryNode) {
	if n.Operator == "in" {
		wantList(&n.Right)
	}
	switch n.Operator {
	case "&&", "and", "||", "or", "??", "-", "*", "/", "**", "^":
	case "..":
		charge(node, loopName, 1)
	case "%":
		n.Left, n.Right = call(wholeName, n.Left), call(wholeName, n.Right)
	case "matches":
		instructions, _ := instructionsOf(n.Right.(*ast.StringNode).Value)
		charge(&n.Left, weighName, instructions)
	default:
		charge(&n.Left, weighName, 1)
		charge(&n.Right, weighName, 1)
	}
}

func meterFunction(node *ast.Node, n *ast.BuiltinNode) {
	for i := range listsTakenBy(n) {
		wantList(&n.Arguments[i])
	}
	if body := predicateOf(n); body != nil {
		charge(&n.Arguments[0], loopName, nodesIn(body))
		if n.Name == "map" || n.Name == "groupBy" || n.Name == "sortBy" {
			charge(node, weighName, 1)
		}
		return
	}
	rate := 1
	switch n.Name {
	case "first", "last":
		return
	case "len":
		if n.Arguments[0].Type().Kind() == reflect.Slice {
			return
		}
	case "sort", "median", "split":
		rate = sortSteps
	case "uniq":
		rate = quadratic
	}
	for i := range n.Arguments {
		charge(&n.Arguments[i], weighName, rate)
	}
}

// listsTakenBy is how many of a function's first arguments must be lists.
func listsTakenBy(n *ast.BuiltinNode) int {
	switch n.Name {
	case "concat":
		return len(n.Arguments)
	case "first", "last", "reverse", "sort", "take", "uniq":
		return 1
	}
	if predicateOf(n) != nil {
		return 1
	}
	return 0
}

// wantList has a value go through asList, unless its type is known.
func wantList(node *ast.Node) {
	if (*node).Type().Kind() == reflect.Interface {
		*node = call(listName, *node)
	}
}

// predicateOf returns what a function runs for each item of a list, or nil.
func predicateOf(n *ast.BuiltinNode) *ast.PredicateNode {
	if len(n.Arguments) < 2 {
		return nil
	}
	body, _ := n.Arguments[1].(*ast.PredicateNode)
	return body
}

// charge has a node's value go through weigh or loop, unless it is sure to be small.
func charge(node *ast.Node, function string, rate int) {
	switch (*node).Type().Kind() {
	case reflect.Bool, reflect.Int, reflect.Float64:
		return
	}
	if text, ok := (*node).(*ast.StringNode); ok && len(text.Value) < bytesPerStep && rate == 1 {
		return
	}
	*node = standIn(*node, function, &ast.IdentifierNode{Value: meterName}, *node, &ast.IntegerNode{Value: rate})
}

// call passes a node to one of our own functions.
func call(function string, node ast.Node) ast.Node { return standIn(node, function, node) }

// standIn returns a call that has the type and the place of a node.
func standIn(node ast.Node, function string, args ...ast.Node) ast.Node {
	c := &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: args}
	c.SetNature(*node.Nature())
	c.SetLocation(node.Location())
	return c
}

type nodeCount int

func (c *nodeCount) Visit(node *ast.Node) {
	switch (*node).(type) {
	case *ast.IdentifierNode, *ast.IntegerNode, *ast.StringNode, *ast.PointerNode:
	default:
		*c++
	}
}

// nodesIn counts the nodes of a tree that do some work.
func nodesIn(node ast.Node) int {
	var count nodeCount
	ast.Walk(&node, &count)
	return int(count)
}

func instructionsOf(pattern string) (int, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0, err
	}
	return len(program.Inst), nil
}
