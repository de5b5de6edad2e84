package meter

import "github.com/VictoriaMetrics/metrics"

// Cluster is the metrics of a node's place in its cluster.
type Cluster struct {
	Members, RulesDiffer, RatingsOwned, Grains *metrics.Gauge
	Rejoins, Retries                           *metrics.Counter
}

// Cluster returns the metrics of the node at an address.
func (m *Meter) Cluster(address string) *Cluster {
	// The address is checked, and is spelled here as it is in the API.
	m.Gauge(`muster_cluster_node{node="` + address + `"}`).Set(1)
	return &Cluster{
		Members:      m.Gauge("muster_cluster_members"),
		RulesDiffer:  m.Gauge("muster_cluster_rules_differ"),
		RatingsOwned: m.Gauge("muster_ratings_owned"),
		Grains:       m.Gauge("muster_cluster_grains"),
		Rejoins:      m.set.GetOrCreateCounter("muster_cluster_rejoins_total"),
		Retries:      m.set.GetOrCreateCounter("muster_cluster_retries_total"),
	}
}
