package gateway

import (
	"bytes"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
)

// conform wants an answer's status, code, media type and body to be those that its route documents.
func (s service) conform(request *http.Request, r reply) {
	s.Helper()
	op := s.operation(request)
	if op == nil || op.Security == nil && r.status == http.StatusForbidden {
		return
	}
	documented := op.Responses[strconv.Itoa(r.status)]
	mediaType, _, _ := strings.Cut(r.header.Get("Content-Type"), ";")
	if documented == nil || documented.Content[mediaType] == nil {
		s.Fatalf("%s does not document %d as %s: %s", op.OperationID, r.status, mediaType, r.body)
	}
	if strings.HasSuffix(mediaType, "json") {
		s.fit(documented.Content[mediaType].Schema, r.body)
	}
	if r.status >= 400 && !strings.Contains(documented.Description, string(parse[problem](r.body).Code)) {
		s.Errorf("%s does not document %s", op.OperationID, r.body)
	}
	if r.status < 400 && op.RequestBody != nil && op.RequestBody.Content[plainYAML] == nil && request.GetBody != nil && request.ContentLength > 0 {
		var sent bytes.Buffer
		must(sent.ReadFrom(must(request.GetBody())))
		s.fit(op.RequestBody.Content["application/json"].Schema, sent.Bytes())
	}
}

func (s service) operation(request *http.Request) *huma.Operation {
	_, pattern := s.gateway.mux.Handler(request)
	_, path, _ := strings.Cut(pattern, " ")
	item := s.gateway.spec.Paths[path]
	if item == nil {
		return nil
	}
	return map[string]*huma.Operation{"GET": item.Get, "POST": item.Post, "PUT": item.Put, "DELETE": item.Delete}[request.Method]
}

func (s service) fit(schema *huma.Schema, body []byte) {
	s.Helper()
	var result huma.ValidateResult
	huma.Validate(s.gateway.spec.Components.Schemas, schema, huma.NewPathBuffer(nil, 0), huma.ModeReadFromServer, parse[any](body), &result)
	for _, err := range result.Errors {
		s.Errorf("%.300s does not fit its schema: %v", body, err)
	}
}

func TestTheKeptDescriptionIsCurrent(t *testing.T) {
	const path = "../../docs/openapi.json"
	served := start(t).as("").call("GET /openapi.json", "").want(http.StatusOK).body
	if os.Getenv("UPDATE") != "" {
		must(0, os.WriteFile(path, served, 0o644))
	}
	if !bytes.Equal(served, must(os.ReadFile(path))) {
		t.Error("docs/openapi.json is out of date; run UPDATE=1 go test ./actors/gateway")
	}
}

func TestTheManualListsTheCodesWithTheirStatuses(t *testing.T) {
	manual := string(must(os.ReadFile("../../docs/api.md")))
	listed := map[domain.Code]int{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (\\d{3}) \\|").FindAllStringSubmatch(manual, -1) {
		listed[domain.Code(row[1])] = must(strconv.Atoi(row[2]))
	}
	if diff := cmp.Diff(statuses, listed); diff != "" {
		t.Errorf("docs/api.md has other errors than the code (-code +page):\n%s", diff)
	}
}
