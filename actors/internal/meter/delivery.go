package meter

import "github.com/VictoriaMetrics/metrics"

// Delivery is the metrics of the events that are pushed to a receiver.
type Delivery struct {
	// Lag and Failing are the same on every node.
	Lag, Failing *metrics.Gauge
	// Sender is 1 on the node that sends, which is the one that counts the rest.
	Sender                   *metrics.Gauge
	Delivered, Retries, Gaps *metrics.Counter
}

// Delivery returns the metrics of an engine that has a receiver.
func (m *Meter) Delivery() *Delivery {
	return &Delivery{
		Lag:       m.Gauge("muster_events_lag_seconds"),
		Failing:   m.Gauge("muster_events_failing"),
		Sender:    m.Gauge("muster_events_sender"),
		Delivered: m.set.GetOrCreateCounter("muster_events_delivered_total"),
		Retries:   m.set.GetOrCreateCounter("muster_events_retries_total"),
		Gaps:      m.set.GetOrCreateCounter("muster_events_gaps_total"),
	}
}
