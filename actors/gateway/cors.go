package gateway

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"
	"github.com/muster/muster/domain"
)

// origins returns those that are allowed, as a browser spells them.
func (o Options) origins() (origins []string, err error) {
	for origin := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(o.AllowOrigins, ",", " "))) {
		origin = strings.TrimSuffix(origin, "/")
		u, err := url.Parse(origin)
		switch {
		case strings.Contains(origin, "*") && o.APIKey == "":
			const advice = "set MUSTER_API_KEY, or name the origins"
			return nil, domain.ErrInvalid.Errorf("the wildcard origin %q needs an API key; %s", origin, advice)
		case origin == "*":
		case err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host:
			return nil, domain.ErrInvalid.Errorf(
				"%q is not an origin such as https://play.example.com, which has a scheme and no path", origin)
		case u.Scheme == "https" && u.Port() == "443" || u.Scheme == "http" && u.Port() == "80":
			origin = strings.TrimSuffix(origin, ":"+u.Port())
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

func (o Options) cors() *cors.Cors {
	origins, _ := o.origins() // Listen and Serve report the error; here it allows none
	if len(origins) == 0 {
		return nil
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodDelete},
		AllowedHeaders: []string{"Authorization", "Content-Type", "Last-Event-ID", "Cache-Control"},
		ExposedHeaders: []string{"Retry-After"},
		MaxAge:         7200,
	})
}

// shared reports whether a request is for a route that other origins' pages may use, or asks leave to use one.
func (g *Gateway) shared(r *http.Request) bool {
	if g.cors == nil {
		return false
	}
	method := r.Method
	if method == http.MethodOptions {
		method = r.Header.Get("Access-Control-Request-Method")
	}
	return g.access[g.patternOf(r, method)] == keyOrToken
}
