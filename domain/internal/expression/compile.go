// Package expression compiles and runs the expressions of the constraints each, pair and check, on expr-lang/expr.
//
// An expression is text from outside. It sees only the players that it is given, and every run ends within a budget
// that is counted in steps. So the same players always give the same verdict at the same cost, which is remembered.
package expression

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

const (
	// MaxBytes and MaxDepth bound an expression's text and its tree.
	MaxBytes, MaxDepth = 4096, 200
	// mostCached is how many programs are kept for those who ask again.
	mostCached = 4096
)

// A Kind says what an expression sees.
type Kind string

// The kinds of expression.
const (
	Each  Kind = "each"
	Pair  Kind = "pair"
	Check Kind = "check"
)

// A Program is a compiled expression. It never changes, so goroutines may share it.
type Program struct {
	Reads
	truth *vm.Program
	// grade says how far from true a check is. It is nil if there is nothing to tell.
	grade *vm.Program
}

// A Position is a place in an expression. Lines and columns count from 1.
type Position struct{ Line, Column int }

func (p Position) String() string { return fmt.Sprintf("line %d, column %d", p.Line, p.Column) }

func positionOf(at file.Location, source file.Source) Position {
	bound := (&file.Error{Location: at}).Bind(source)
	return Position{bound.Line, bound.Column + 1}
}

// located puts an error of the library's on one line, with its position first.
func located(err error, source file.Source) error {
	if fault, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%v of the expression: %.200s", positionOf(fault.Location, source), fault.Message)
	}
	return err
}

type cacheKey struct {
	kind   Kind
	source string
}

// cache keeps the programs, since rules are plain data that hold only the text.
var cache struct {
	sync.RWMutex
	programs map[cacheKey]*Program
}

// Compile returns the program of an expression, or an error that says where it is wrong.
// Fold gives the form in which the names of tags are compared, and is the same on every call.
func Compile(kind Kind, source string, fold func(string) string) (*Program, error) {
	key := cacheKey{kind, source}
	cache.RLock()
	program := cache.programs[key]
	cache.RUnlock()
	if program != nil {
		return program, nil
	}
	program, err := compile(kind, source, fold)
	if err != nil {
		return nil, located(err, file.NewSource(source))
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.programs == nil || len(cache.programs) >= mostCached {
		cache.programs = map[cacheKey]*Program{}
	}
	cache.programs[key] = program
	return program, nil
}

func compile(kind Kind, source string, fold func(string) string) (*Program, error) {
	if len(source) > MaxBytes {
		return nil, fmt.Errorf("is %d bytes long; the limit is %d", len(source), MaxBytes)
	}
	config := configOf(kind)
	tree, reads, err := parse(source, config, fold)
	if err != nil {
		return nil, err
	}
	if err := checkTruths(tree.Node); err != nil {
		return nil, err
	}
	gives, err := checker.Check(tree, config)
	if err != nil {
		return nil, err
	}
	if gives.Kind() != reflect.Bool && gives.Kind() != reflect.Interface {
		return nil, faultAt(tree.Node, "gives %v, and must give true or false", gives)
	}
	program := &Program{Reads: reads}
	program.truth, err = assemble(tree, config)
	if err != nil {
		return nil, err
	}
	if kind == Check {
		program.grade = compileGrade(source, config, fold)
	}
	return program, nil
}

func parse(source string, config *conf.Config, fold func(string) string) (*parser.Tree, Reads, error) {
	tree, err := parser.ParseWithConfig(source, config)
	if err != nil {
		return nil, Reads{}, err
	}
	reads, err := read(tree, fold)
	return tree, reads, err
}

// assemble makes a program of a tree that has its types. It leaves out the library's
// optimiser, which would do work that no meter counts.
func assemble(tree *parser.Tree, config *conf.Config) (*vm.Program, error) {
	ast.Walk(&tree.Node, metering{})
	return compiler.Compile(tree, config)
}

func configOf(kind Kind) *conf.Config {
	config := conf.New(map[Kind]any{Each: eachEnv{}, Pair: pairEnv{}, Check: checkEnv{}}[kind])
	for name, function := range ownFunctions {
		expr.Function(name, function)(config)
	}
	return config
}

func faultAt(node ast.Node, format string, args ...any) error {
	return &file.Error{Location: node.Location(), Message: fmt.Sprintf(format, args...)}
}
