package gateway

import (
	"errors"
	"testing"

	"github.com/muster/muster/domain"
)

func TestAnAllowedOriginMayUseTheRoutesOfTokensAlone(t *testing.T) {
	const page = "https://play.example"
	for _, key := range []string{testKey, ""} {
		s := start(t, func(o *setup) {
			o.gateway.APIKey, o.gateway.AllowOrigins = key, "http://localhost:3000, HTTPS://Play.Example:443/"
		})
		s.create(solo("duel", "a", 1500))
		for _, c := range []struct {
			line, origin, method string
			allowed              bool
		}{
			{"GET /v1/tickets/a", page, "", true},
			{"GET /v1/tickets/nobody", page, "", true},
			{"OPTIONS /v1/tickets/a", page, "DELETE", true},
			{"OPTIONS /v1/tickets/a/accept", page, "POST", true},
			{"GET /v1/tickets/a", "https://other.example", "", false},
			{"OPTIONS /v1/tickets/a/accept", "https://other.example", "POST", false},
			{"OPTIONS /v1/tickets", page, "POST", false},
			{"GET /v1/queues", page, "", false},
		} {
			r := s.call(c.line, "", "Origin", c.origin, "Access-Control-Request-Method", c.method, "Access-Control-Request-Headers", "authorization,content-type")
			if got := r.header.Get("Access-Control-Allow-Origin"); (got == c.origin) != c.allowed || key == "" && (r.status == 403) == c.allowed {
				t.Errorf("%+v with the key %q: got %d and %q", c, key, r.status, got)
			}
		}
	}
}

func TestUnsafeAccessIsRefusedAtTheStart(t *testing.T) {
	for _, o := range []Options{
		{AllowOrigins: "*"}, {AllowOrigins: "https://*"}, {AllowOrigins: "http://localhost:3000,https://*.example"},
		{AllowOrigins: "play.example"}, {AllowOrigins: "https://play.example/game"},
		{ReadKey: "r"}, {APIKey: "r", ReadKey: "r"},
	} {
		if _, err := Listen("127.0.0.1:0", o); !errors.Is(err, domain.ErrInvalid) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}

func TestOnlyAServiceWithAKeyAnswersThroughAProxy(t *testing.T) {
	keyless, keyed := start(t, func(o *setup) { o.gateway.APIKey = "" }), start(t)
	for _, header := range []string{
		"Forwarded", "X-Forwarded-For", "x-forwarded-host", "X-Forwarded-Proto", "X-Real-IP", "Via", "CF-Connecting-IP",
	} {
		keyless.call("GET /v1/queues", "", header, "192.0.2.1").refused(403, errForbidden)
		keyless.call("GET /v1/queues", "", header, "").refused(403, errForbidden)
		keyed.call("GET /v1/queues", "", header, "192.0.2.1").want(200)
	}
	keyless.call("GET /v1/queues", "", "X-Request-Id", "1").want(200)
}
