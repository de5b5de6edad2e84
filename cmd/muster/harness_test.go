//go:build !race

package main

import "testing"

// These are long simulations, whose packages have smaller ones for the race detector.
func TestHarnessScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out long simulations")
	}
	runScripts(t, true)
}
