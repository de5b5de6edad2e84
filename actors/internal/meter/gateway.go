package meter

import (
	"io"
	"runtime"
	"runtime/debug"

	"github.com/VictoriaMetrics/metrics"
	"github.com/muster/muster/domain"
)

// Gateway is the metrics of an HTTP gateway, and of its process.
type Gateway struct {
	set                    *metrics.Set
	reloads, failedReloads *metrics.Counter
	reloadFailing          *metrics.Gauge
}

// NewGateway returns metrics that read what is open from two functions, and count each of the codes from 0.
func NewGateway(streams, connections func() float64, codes []domain.Code) *Gateway {
	set := metrics.NewSet()
	g := &Gateway{
		set:           set,
		reloadFailing: set.NewGauge("muster_rules_reload_failing", nil),
		reloads:       set.NewCounter(`muster_rules_reloads_total{result="ok"}`),
		failedReloads: set.NewCounter(`muster_rules_reloads_total{result="failed"}`),
	}
	set.NewGauge("muster_http_open_streams", streams)
	set.NewGauge("muster_http_open_connections", connections)
	version := "devel"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	set.NewGauge(`muster_build_info{version="`+Label(version)+`",go="`+Label(runtime.Version())+`"}`, nil).Set(1)
	for _, code := range codes {
		g.refusals(code)
	}
	return g
}

func (g *Gateway) refusals(code domain.Code) *metrics.Counter {
	return g.set.GetOrCreateCounter(`muster_http_refusals_total{code="` + Label(string(code)) + `"}`)
}

// Refused counts a request that got a problem for an answer.
func (g *Gateway) Refused(code domain.Code) { g.refusals(code).Inc() }

// Reloaded counts a try at replacing the rules.
func (g *Gateway) Reloaded(err error) {
	if err != nil {
		g.failedReloads.Inc()
		g.reloadFailing.Set(1)
	} else {
		g.reloads.Inc()
		g.reloadFailing.Set(0)
	}
}

// Write writes these metrics, and those of the process.
func (g *Gateway) Write(w io.Writer) {
	g.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
	metrics.WriteFDMetrics(w)
}
