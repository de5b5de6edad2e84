package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
)

const (
	checkEvery   = 400 * time.Millisecond
	checkTimeout = time.Second
)

// attend holds the library's idea of the cluster to etcd's, and returns why the
// term must end. The library notices neither its own eviction nor a missed change.
func (t *term) attend(life context.Context) error {
	for agreed := time.Now(); life.Err() == nil; backoff.Sleep(life, checkEvery) {
		asked := time.Now()
		ctx, cancel := context.WithTimeout(life, checkTimeout)
		listed, err := t.registry.read(ctx)
		if err == nil {
			t.compareRules(ctx, listed)
		}
		cancel()
		seen := t.view.Load()
		_, registered := listed.leases[t.id()]
		switch {
		case err != nil && t.standing():
			continue
		case err != nil:
			return fmt.Errorf("etcd has not answered for %v: %w", lease, err)
		case !registered || !slices.Contains(seen.ids(), t.id()):
			return errors.New("etcd evicted this node")
		case slices.Equal(seen.ids(), slices.Sorted(maps.Keys(listed.leases))):
			agreed = asked
		case asked.Sub(agreed) > 2*lease:
			return errors.New("this node's list of members differs from etcd's")
		}
		t.confirmed.Store(&asked)
		t.meter.Members.Set(float64(len(seen.addresses())))
	}
	return life.Err()
}

// compareRules publishes a digest of this node's rules, and reports the nodes that have another.
func (t *term) compareRules(ctx context.Context, listed listing) {
	hash := sha256.New()
	_ = t.Rules().WriteYAML(hash) // a hash takes every write
	digest := fmt.Sprintf("%x", hash.Sum(nil)[:8])
	if lease, registered := listed.leases[t.id()]; registered && listed.rules[t.id()] != digest {
		_ = t.registry.publish(ctx, t.id(), digest, lease) // or at the next check
	}
	var differing []string
	for _, m := range t.view.Load().members {
		theirs, known := listed.rules[m.Id]
		if m.Id != t.id() && (known && theirs != digest || !known && slices.Contains(t.differing, m.Address())) {
			differing = append(differing, m.Address())
		}
	}
	slices.Sort(differing)
	if len(differing) == 0 {
		t.agreed = time.Now()
	} else if time.Since(t.agreed) < lease { // new rules take a moment to reach every node, and its digest the others
		return
	}
	switch {
	case slices.Equal(differing, t.differing):
	case len(differing) > 0:
		t.Log.Warn("other nodes have different rules; each region follows those of its owner", "nodes", differing, "digest", digest)
	default:
		t.Log.Info("all nodes have the same rules again", "digest", digest)
	}
	t.differing = differing
	t.meter.RulesDiffer.Set(float64(len(differing)))
}
