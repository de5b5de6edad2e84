package gateway

import "github.com/muster/muster/domain"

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
