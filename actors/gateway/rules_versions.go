package gateway

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/wI2L/jsondiff"
)

type versionList struct {
	Versions []domain.RulesVersion `json:"versions" doc:"Newest first."`
}

func (g *Gateway) versionRoutes() {
	serveJSON(g, route{
		id: "listRulesVersions", pattern: "GET /v1/rules/versions", summary: "List the last 100 versions of the rules.",
	}, func(r *request) (versionList, error) {
		versions, err := g.engine.RulesVersions(r.Context())
		return versionList{listed(versions)}, err
	})
	g.serve(route{pattern: "GET /dashboard/changes"}, answerWith((*request).changes))
}

// rules returns the version that a query parameter names, or with none the one in force.
func (r *request) rules(param string) (rules domain.Rules, version int, err error) {
	q := r.query()
	version = q.count(param, 1)
	if q.err != nil {
		return rules, 0, q.err
	}
	if version == 0 {
		rules, version = r.engine.VersionedRules()
		return rules, version, nil
	}
	rules, err = r.engine.RulesAt(r.Context(), version)
	return rules, version, err
}

// A changeList is the difference between two versions of the rules, for the dashboard.
type changeList struct {
	Changes []change `json:"changes"`
}

// A change is to one key, or with none to a whole queue. From is empty for what was added, and To for what was removed.
type change struct {
	Queue string `json:"queue"`
	Key   string `json:"key"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
}

func (r *request) changes() (changeList, error) {
	from, err := r.queuesOf("from")
	if err != nil {
		return changeList{}, err
	}
	to, err := r.queuesOf("to")
	if err != nil {
		return changeList{}, err
	}
	patch, err := jsondiff.Compare(from, to, jsondiff.LCS())
	return changeList{listed(each(patch, changeOf))}, err
}

func (r *request) queuesOf(param string) (map[string]map[string]any, error) {
	rules, _, err := r.rules(param)
	if err != nil {
		return nil, err
	}
	_, file, err := writeRules(rules)
	return file.Queues, err
}

var unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")

// changeOf spells a JSON Pointer as errors in the rules spell a key: constraints[1].cost.
func changeOf(op jsondiff.Operation) change {
	steps := each(strings.Split(op.Path, "/")[1:], unescapeStep.Replace)
	var key strings.Builder
	for _, step := range steps[1:] {
		if _, err := strconv.Atoi(step); err == nil {
			key.WriteString("[" + step + "]")
		} else if step != "-" { // which is the end of a list
			key.WriteString("." + step)
		}
	}
	return change{steps[0], strings.TrimPrefix(key.String(), "."), shown(op.OldValue), shown(op.Value)}
}

// shown is a text as it is, nothing for nil, and any other value as JSON.
func shown(value any) string {
	if text, _ := value.(string); text != "" || value == nil {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(text.String())
}
