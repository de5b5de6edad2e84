package gateway

import (
	"context"
	"io"
	"reflect"
	"time"

	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/domain"
)

const readyTimeout = 2 * time.Second

type health struct {
	Status string `json:"status"`
}

func (g *Gateway) probeRoutes() {
	serveJSON(g, route{id: "getHealth", pattern: "GET /healthz", summary: "Say that the process answers.", access: anyone},
		func(*request) (health, error) { return health{"ok"}, nil })
	serveJSON(g, route{
		id: "getReadiness", pattern: "GET /readyz", summary: "Say whether tickets can be taken.",
		access: anyone, refusals: []domain.Code{domain.ErrUnavailable},
	}, func(r *request) (health, error) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		if g.serving.Err() != nil || g.engine.Ready(ctx) != nil {
			// Anyone may ask, and the cause can name hosts and paths.
			return health{}, domain.ErrUnavailable.Errorf(
				"not ready: it is shutting down, or its store or cluster is failing; its log says which")
		}
		return health{"ok"}, nil
	})

	metrics := route{id: "getMetrics", pattern: "GET /metrics", summary: "Get metrics in Prometheus's text format."}
	g.document(metrics, "text/plain", reflect.TypeFor[string]())
	g.serve(metrics, func(r *request) error {
		r.w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		meter.Describe(r.w, func(w io.Writer) {
			g.engine.WriteMetrics(w)
			g.meter.Write(w)
		})
		return nil
	})
}
