package gateway

import (
	"cmp"
	"embed"
	"net/http"
	"path"

	"github.com/muster/muster/domain"
)

//go:embed dashboard
var dashboard embed.FS

// dashboardPolicy lets the page load its own files and call its own service,
// and makes the browser refuse to parse any string as markup.
const dashboardPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// dashboardTypes spares the page the host's table of types, which may call a script plain text.
var dashboardTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// dashboardRoutes serves the page, and some questions of its own that are no part
// of the API. They say no with a 200, since a browser logs every refusal as an error.
func (g *Gateway) dashboardRoutes() {
	g.serve(route{pattern: "GET /{$}", access: anyone}, serveDashboardFile)
	g.serve(route{pattern: "GET /dashboard/{file}", access: anyone}, serveDashboardFile)
	g.serve(route{pattern: "GET /dashboard/access", access: anyone}, g.checkKey)
	g.serve(route{pattern: "GET /dashboard/changes"}, answerWith((*request).changes))
	g.serve(route{pattern: "GET /dashboard/find"}, answerWith((*request).find))
	g.serve(route{pattern: "GET /dashboard/game"}, answerWith((*request).game))
	g.serve(route{pattern: "GET /dashboard/ratings"}, answerWith((*request).queueRatings))
}

func serveDashboardFile(r *request) error {
	name := cmp.Or(r.PathValue("file"), "index.html")
	text, err := dashboard.ReadFile("dashboard/" + name)
	if err != nil {
		return domain.ErrNotFound.Errorf("the dashboard has no file %.40q", name)
	}
	r.w.Header().Set("Content-Type", dashboardTypes[path.Ext(name)])
	r.w.Header().Set("Content-Security-Policy", dashboardPolicy)
	r.w.Header().Set("Referrer-Policy", "no-referrer")
	r.w.Header().Set("Cache-Control", "no-cache")
	_, _ = r.w.Write(text) // fails only if the client has gone
	return nil
}

type keyCheck struct {
	Allowed  bool `json:"allowed"`
	ReadOnly bool `json:"read_only,omitempty"`
}

func (g *Gateway) checkKey(r *request) error {
	who, refusal := g.authorise(r.Request, &route{access: keyOnly})
	send(r.w, http.StatusOK, plainJSON, keyCheck{refusal == nil, refusal == nil && !who.full})
	return nil
}
