package meter

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

// Describe copies what write writes, with a HELP and a TYPE line above each
// family. The library's own switch for those is global, so it would change an
// embedder's metrics too, and it leaves HELP empty.
func Describe(w io.Writer, write func(io.Writer)) {
	var samples, described bytes.Buffer
	write(&samples)
	family := ""
	for line := range strings.Lines(samples.String()) {
		name, kind := familyOf(line, family)
		if kind != "" && name != family {
			family = name
			fmt.Fprintf(&described, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, strings.ReplaceAll(name, "_", " "), kind)
		}
		if name == family {
			described.WriteString(line)
		}
	}
	_, _ = described.WriteTo(w) // fails only if the reader has gone
}

// familyOf tells a sample's family and kind by Prometheus's conventions. It has no kind if it cannot start a family.
func familyOf(line, current string) (family, kind string) {
	name := line[:max(0, strings.IndexAny(line, "{ "))]
	switch {
	case name == current+"_sum" || name == current+"_count":
		return current, ""
	case name == "#" || strings.HasSuffix(name, "_count"):
		// The library has gauges of such names, which Prometheus reserves.
		return name, ""
	case strings.HasSuffix(name, "_bucket"):
		return strings.TrimSuffix(name, "_bucket"), "histogram"
	case strings.HasSuffix(name, "_total"):
		return name, "counter"
	case strings.HasPrefix(line, name+`{quantile="`):
		return name, "summary"
	}
	return name, "gauge"
}
