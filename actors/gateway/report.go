package gateway

import (
	"github.com/muster/muster/domain"
)

func (g *Gateway) reportRoutes() {
	serveJSON(g, route{
		id: "getReport", pattern: "GET /v1/report",
		summary: "Sum up tickets, waits, the quality of matches and their results, over as much as the last 90 days.",
		params: []param{
			{name: "queue", kind: "string", summary: "The default is all queues together."},
			{name: "region", kind: "string", summary: "The default is all regions together."},
			{name: "since", kind: "string", format: "date-time", summary: "Start with the hour that has this time."},
			{name: "until", kind: "string", format: "date-time", summary: "End with the last hour that starts before it."},
			{name: "by", kind: "string", oneOf: []string{"hour", "day", "rules_version"},
				summary: "What each row covers. The default is hour, and a day is one of UTC."},
		},
	}, g.getReport)
}

func (g *Gateway) getReport(r *request) (domain.Report, error) {
	q := r.query()
	wanted := domain.ReportQuery{
		Queue: q.Get("queue"), Region: q.Get("region"),
		Since: q.time("since"), Until: q.time("until"), By: domain.Period(q.Get("by")),
	}
	if q.err != nil {
		return domain.Report{}, q.err
	}
	return g.engine.Report(r.Context(), wanted)
}
