package meter

import (
	"io"

	"github.com/VictoriaMetrics/metrics"
	"github.com/muster/muster/domain"
)

// Gateway is the metrics of an HTTP gateway.
type Gateway struct{ set *metrics.Set }

// NewGateway returns metrics that read the number of open streams from a function.
func NewGateway(streams func() float64) *Gateway {
	set := metrics.NewSet()
	set.NewGauge("muster_http_open_streams", streams)
	return &Gateway{set}
}

// Refused counts a request that got a problem for an answer.
func (g *Gateway) Refused(code domain.Code) {
	g.set.GetOrCreateCounter(`muster_http_refusals_total{code="` + Label(string(code)) + `"}`).Inc()
}

// Write writes these metrics, and those of the process.
func (g *Gateway) Write(w io.Writer) {
	g.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
}
