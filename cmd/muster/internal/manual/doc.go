// Package manual has only tests. They hold the reference pages in docs to the code, in both directions: a page
// has all that the code has, and nothing that the code lacks.
package manual
