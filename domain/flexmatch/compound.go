package flexmatch

import (
	"regexp"
	"slices"
	"strings"
)

// maxTerms bounds the operators and rules of one statement, with those of the statements that it names.
const maxTerms = 100

// A formula is a clause, or an operator on other formulas.
type formula struct {
	clause   *clause
	operator string
	operands []*formula
	// terms is its size.
	terms int
}

func operation(operator string, operands ...*formula) *formula {
	f := &formula{operator: operator, operands: operands, terms: 1}
	for _, operand := range operands {
		f.terms += operand.terms
	}
	return f
}

// A sense is what a formula needs of one of its clauses: that it hold, that it fail, or at times either.
type sense struct{ holds, fails bool }

// walk visits each clause with its sense, given the formula's own.
func (f *formula) walk(s sense, visit func(*clause, sense)) {
	switch f.operator {
	case "":
		visit(f.clause, s)
	case "not":
		s = sense{holds: s.fails, fails: s.holds}
	case "xor":
		s = sense{holds: true, fails: true}
	}
	for _, operand := range f.operands {
		operand.walk(s, visit)
	}
}

var statementToken = regexp.MustCompile(`[(),]|[^\s(),](?:[^(),]*[^\s(),])?`)

// A statement is what is left to read of a compound rule's.
type statement struct {
	tokens []string
	// named returns the formula of a rule.
	named func(name string) (*formula, error)
}

func parseStatement(text string, named func(name string) (*formula, error)) (*formula, error) {
	const tokensPerTerm = 4
	s := statement{statementToken.FindAllString(text, tokensPerTerm*maxTerms), named}
	if len(s.tokens) == tokensPerTerm*maxTerms {
		return nil, invalid("its statement has more than %d rules and operators", maxTerms)
	}
	f, err := s.formula()
	switch {
	case err != nil:
		return nil, err
	case len(s.tokens) > 0:
		return nil, invalid("its statement goes on after its end, with %.64q", s.tokens[0])
	case f.terms > maxTerms:
		return nil, invalid("its statement has more than %d rules and operators", maxTerms)
	}
	return f, nil
}

// take passes over a token, if it comes next.
func (s *statement) take(token string) bool {
	if len(s.tokens) == 0 || s.tokens[0] != token {
		return false
	}
	s.tokens = s.tokens[1:]
	return true
}

func (s *statement) formula() (*formula, error) {
	if len(s.tokens) == 0 || slices.Contains([]string{"(", ")", ","}, s.tokens[0]) {
		return nil, invalid("its statement lacks the name of a rule; it is such as or(A, not(B))")
	}
	name := s.tokens[0]
	s.tokens = s.tokens[1:]
	if !s.take("(") {
		return s.named(name)
	}
	var operands []*formula
	for more := true; more; more = s.take(",") {
		operand, err := s.formula()
		if err != nil {
			return nil, err
		}
		operands = append(operands, operand)
	}
	operator := strings.ToLower(name)
	switch {
	case !s.take(")"):
		return nil, invalid("its statement lacks the ) of %.64q", name)
	case !slices.Contains([]string{"and", "or", "not", "xor"}, operator):
		return nil, invalid("%.64q is not one of and, or, not and xor", name)
	case operator == "not" && len(operands) != 1:
		return nil, invalid("not takes one rule, and has %d", len(operands))
	case operator == "xor" && len(operands) != 2:
		return nil, invalid("xor takes two rules, and has %d", len(operands))
	}
	return operation(operator, operands...), nil
}
