//go:build !unix

package gateway

import "math"

func spareFiles() int { return math.MaxInt }
