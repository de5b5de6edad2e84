//go:build !race

package main

import "testing"

// These are long simulations, whose packages have smaller ones for the race detector.
func TestHarnessScripts(t *testing.T) { runScripts(t, true) }
