package manual

import "testing"

// This reads the source, since no one service has every metric. The service's own test checks types and labels.
func TestTheMetricsAreListed(t *testing.T) {
	code := source(t, "actors/*.go", "actors/*/*.go", "actors/internal/*/*.go")
	metrics := captures("[\"`](muster_\\w+)", code)
	for _, ofRegion := range captures(`\br\.(?:counter|gauge|histogram|name)\("(\w+)"`, code) {
		metrics = append(metrics, "muster_"+ofRegion)
	}
	operations := readPage(t, "operations.md")
	operations.agree(t, operations.listed("metric"), metrics)
}
