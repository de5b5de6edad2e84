package gateway

import (
	"github.com/muster/muster/domain"
)

type queueList struct {
	Queues []domain.QueueStats   `json:"queues"`
	Events *domain.EventDelivery `json:"events,omitempty" doc:"How the webhook for events is keeping up, if there is one."`
}

type estimateList struct {
	Estimates []domain.RoleEstimate `json:"estimates"`
}

var pointParams = []param{
	{name: "mmr", kind: "number", required: true, most: domain.MaxMMR},
	{name: "latency_ms", kind: "number", most: domain.MaxLatencyMS, summary: "Give this or pings."},
	{
		name: "pings", kind: "string", pattern: "^.+:[0-9.]+$", repeats: true,
		summary: "In a queue with sites, such as iad:22,fra:95.",
	},
}

func (r *request) point() (domain.WaitQuery, error) {
	q := r.query()
	point := domain.WaitQuery{
		Queue:     r.PathValue("queue"),
		Region:    r.PathValue("region"),
		MMR:       q.number("mmr"),
		PartySize: q.count("party_size", 1),
	}
	point.Pings = q.pings("pings")
	if point.Pings == nil || q.Has("latency_ms") {
		point.LatencyMS = q.number("latency_ms")
	}
	return point, q.err
}

func (g *Gateway) queueRoutes() {
	serveJSON(g, route{
		id: "listQueues", pattern: "GET /v1/queues",
		summary: "Sum up tickets, players, waits and role shortage, by queue and region.",
	},
		func(r *request) (queueList, error) {
			queues, err := g.engine.Queues(r.Context())
			return queueList{queues, g.engine.EventDelivery()}, err
		})
	serveJSON(g, route{
		id: "getRegion", pattern: "GET /v1/queues/{queue}/regions/{region}",
		summary:  "Look closely at a region: its plane, its bands and its latest matches.",
		refusals: []domain.Code{domain.ErrNotFound},
	}, func(r *request) (domain.RegionView, error) {
		view, err := g.engine.Region(r.Context(), r.PathValue("queue"), r.PathValue("region"))
		view.Matches = each(view.Matches, r.viewMatch)
		return view, err
	})
	serveJSON(g, route{
		id: "estimateWaits", pattern: "GET /v1/queues/{queue}/regions/{region}/estimates",
		summary: "Estimate the wait before queueing, for each role.",
		params: append([]param{
			{name: "party_size", kind: "integer", least: 1, most: domain.MaxPartySize, summary: "The default is 1."},
		}, pointParams...),
		refusals: []domain.Code{domain.ErrNotFound},
	}, g.estimateWaits)
}

func (g *Gateway) estimateWaits(r *request) (estimateList, error) {
	point, err := r.point()
	if err != nil {
		return estimateList{}, err
	}
	estimates, err := g.engine.EstimateWaits(r.Context(), point)
	return estimateList{estimates}, err
}
