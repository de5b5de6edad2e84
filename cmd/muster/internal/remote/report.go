package remote

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/muster/muster/domain"
)

// Report is [actors.Engine.Report].
func (s Service) Report(ctx context.Context, q domain.ReportQuery) (domain.Report, error) {
	query := url.Values{"queue": {q.Queue}, "region": {q.Region}, "by": {string(q.By)}}
	for name, at := range map[string]time.Time{"since": q.Since, "until": q.Until} {
		if !at.IsZero() {
			query.Set(name, at.Format(time.RFC3339Nano))
		}
	}
	return call[domain.Report](ctx, s, http.MethodGet, "/v1/report?"+query.Encode(), nil)
}
