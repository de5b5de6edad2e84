package gateway

import (
	"cmp"

	"github.com/muster/muster/domain"
)

type queueList struct {
	Queues []domain.QueueStats `json:"queues"`
}

type estimateList struct {
	Estimates []domain.RoleEstimate `json:"estimates"`
}

var pointParams = []param{
	{name: "mmr", kind: "number", required: true, most: domain.MaxMMR},
	{name: "latency_ms", kind: "number", required: true, most: domain.MaxLatencyMS},
}

func (r *request) point() (mmr, latencyMS float64, err error) {
	mmr, noMMR := r.number("mmr")
	latencyMS, noLatency := r.number("latency_ms")
	return mmr, latencyMS, cmp.Or(noMMR, noLatency)
}

func (g *Gateway) queueRoutes() {
	serveJSON(g, route{id: "listQueues", pattern: "GET /v1/queues", summary: "Sum up tickets, players, waits and role shortage, by queue and region."},
		func(r *request) (queueList, error) {
			queues, err := g.engine.Queues(r.Context())
			return queueList{queues}, err
		})
	serveJSON(g, route{
		id: "getRegion", pattern: "GET /v1/queues/{queue}/regions/{region}", summary: "Look closely at a region: its plane, its bands and its latest matches.",
		refusals: []domain.Code{domain.ErrNotFound},
	}, func(r *request) (domain.RegionView, error) {
		view, err := g.engine.Region(r.Context(), r.PathValue("queue"), r.PathValue("region"))
		view.Matches = each(view.Matches, r.viewMatch)
		return view, err
	})
	serveJSON(g, route{
		id: "estimateWaits", pattern: "GET /v1/queues/{queue}/regions/{region}/estimates", summary: "Estimate the wait before queueing, for each role.",
		params:   append([]param{{name: "party_size", kind: "integer", least: 1, most: domain.MaxTeamSize, summary: "The default is 1."}}, pointParams...),
		refusals: []domain.Code{domain.ErrNotFound},
	}, g.estimateWaits)
}

func (g *Gateway) estimateWaits(r *request) (estimateList, error) {
	mmr, latency, noPoint := r.point()
	size, noSize := r.count("party_size")
	if err := cmp.Or(noPoint, noSize); err != nil {
		return estimateList{}, err
	}
	query := domain.WaitQuery{Queue: r.PathValue("queue"), Region: r.PathValue("region"), MMR: mmr, LatencyMS: latency, PartySize: size}
	estimates, err := g.engine.EstimateWaits(r.Context(), query)
	return estimateList{estimates}, err
}
