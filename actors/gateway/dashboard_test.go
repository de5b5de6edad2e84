package gateway_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/domain"
)

// lockedDashboard returns a way to GET from a service whose key is "secret", and where one ticket is searching.
func lockedDashboard(t *testing.T) func(path, key string) *httptest.ResponseRecorder {
	t.Helper()
	engine, err := actors.Start(t.Context(), actors.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = engine.Close() })
	request := domain.TicketRequest{ID: "../", Region: "KR", Players: []domain.Player{{ID: "a/b?c#d", PrimaryRole: "mid"}}}
	if _, _, err := engine.CreateTicket(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	g := gateway.New(engine, gateway.Options{APIKey: "secret"})
	return func(path, key string) *httptest.ResponseRecorder {
		r, w := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+key)
		g.ServeHTTP(w, r)
		return w
	}
}

func TestTheDashboardsFilesAreOpenAndItsDataIsNot(t *testing.T) {
	get := lockedDashboard(t)
	for _, c := range []struct {
		path, key, mediaType, text string
		status                     int
	}{
		{"/", "", "text/html", "<title>Muster", 200},
		{"/dashboard/main.js", "", "text/javascript", "import", 200},
		{"/dashboard/missing.js", "", "application/problem+json", "not_found", 404},
		{"/dashboard/access", "wrong", "application/json", `"allowed":false`, 200},
		{"/dashboard/access", "secret", "application/json", `"allowed":true`, 200},
		{"/dashboard/find?id=..", "wrong", "application/problem+json", "unauthorized", 401},
		{"/v1/queues", "secret", "application/json", `"roles":["top","jgl","mid","bot","sup"],"allowed_regions":[],"max_party":2`, 200},
	} {
		w := get(c.path, c.key)
		if mediaType := w.Header().Get("Content-Type"); w.Code != c.status || !strings.HasPrefix(mediaType, c.mediaType) || !strings.Contains(w.Body.String(), c.text) {
			t.Errorf("%s with key %q: %d %s %.200s; want %d %s with %s", c.path, c.key, w.Code, mediaType, w.Body, c.status, c.mediaType, c.text)
		}
	}
	if policy := get("/", "").Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy %q is not strict", policy)
	}
}

func TestTheDashboardFindsWhatAnIDLeadsTo(t *testing.T) {
	get := lockedDashboard(t)
	for id, want := range map[string][]string{
		"../":                    {"ticket"},
		"a/b?c#d":                {"player"},
		"nobody":                 nil,
		"":                       nil,
		strings.Repeat("é", 128): nil,
	} {
		var found map[string]json.RawMessage
		err := json.Unmarshal(get("/dashboard/find?id="+url.QueryEscape(id), "secret").Body.Bytes(), &found)
		if got := slices.Sorted(maps.Keys(found)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q finds %v (%v), want %v", id, got, err, want)
		}
	}
}
