package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net"
	"reflect"
	"slices"
	"strconv"
	"time"

	protocluster "github.com/asynkron/protoactor-go/cluster"
	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/domain"
)

const (
	checkEvery = 200 * time.Millisecond
	// grace is how long a member may be missing from etcd's list before another evicts it. A leader of etcd
	// that wakes from a pause can revoke every lease, and healthy members need a moment to take new ones.
	grace = 800 * time.Millisecond
	// patience is how long a node stays without hearing from etcd. It allows for an election there.
	patience = 4 * time.Second
)

// A roll is a term's own record of the members.
type roll struct {
	members map[string]entry
	missing map[string]time.Time // since when
	// gone has those that the library has banned, as it does each that leaves.
	gone map[string]bool

	rules     domain.Rules
	digest    string    // of those
	differing []string  // nodes with other rules, as last reported
	agreed    time.Time // when there were last none
}

// attend keeps this node a member, and the library's idea of the cluster true. It returns why the term must end.
func (t *term) attend(life context.Context) error {
	for ; life.Err() == nil; backoff.Sleep(life, checkEvery) {
		ctx, cancel := context.WithDeadline(life, t.confirmed.Load().Add(patience))
		err := t.check(ctx)
		cancel()
		if errors.Is(err, errEvicted) {
			return err
		} else if err != nil {
			return fmt.Errorf("etcd has not answered for %v: %w", patience, err)
		}
	}
	return life.Err()
}

var errEvicted = errors.New("the other nodes evicted this one")

// check answers for this member, and calls the roll of the others.
func (t *term) check(ctx context.Context) error {
	if err := t.registry.renew(ctx, t.entry()); err != nil {
		return err
	}
	asked := time.Now()
	listed, err := t.registry.read(ctx)
	if err != nil {
		return err
	} else if listed.evicted[t.registry.id] {
		return errEvicted
	}
	t.confirmed.Store(new(time.Now()))
	t.dropStrangers(ctx, listed)
	listed.members[t.registry.id] = t.entry()
	for _, id := range t.roll.call(listed, asked) {
		if err := t.registry.evict(ctx, id); err != nil {
			return nil //nolint:nilerr // the next check tries again, with all of its patience
		}
		t.roll.drop(id)
	}
	var members protocluster.Members
	for _, id := range slices.Sorted(maps.Keys(t.roll.members)) {
		at := t.roll.members[id]
		members = append(members, &protocluster.Member{Id: id, Host: at.Host, Port: at.Port, Kinds: []string{kind}})
	}
	t.cluster.MemberList.UpdateClusterTopology(members) // does nothing if they are the same
	t.meter.Members.Set(float64(len(t.view.Load().addresses())))
	t.compareRules()
	return nil
}

// call takes in a listing, and returns the members to evict.
func (r *roll) call(listed listing, at time.Time) (evict []string) {
	for id := range listed.evicted {
		r.drop(id)
	}
	for id, e := range listed.members {
		if !r.gone[id] {
			r.members[id] = e
			delete(r.missing, id)
		} else if !listed.evicted[id] {
			evict = append(evict, id) // the news was revoked before it heard
		}
	}
	for id := range r.members {
		if _, present := listed.members[id]; present {
			continue
		} else if since, known := r.missing[id]; !known {
			r.missing[id] = time.Now()
		} else if at.Sub(since) >= grace {
			evict = append(evict, id)
		}
	}
	return evict
}

func (r *roll) drop(id string) {
	r.gone[id] = true
	delete(r.members, id)
	delete(r.missing, id)
}

func (t *term) entry() entry {
	if rules := t.Rules(); !reflect.DeepEqual(rules, t.roll.rules) {
		hash := sha256.New()
		_ = rules.WriteYAML(hash) // a hash takes every write
		t.roll.rules, t.roll.digest = rules, fmt.Sprintf("%x", hash.Sum(nil)[:8])
	}
	host, port, _ := net.SplitHostPort(t.config.Address) // New has checked it
	number, _ := strconv.ParseInt(port, 10, 32)
	return entry{host, int32(number), t.roll.digest, t.shared.Process()}
}

// compareRules reports the nodes that go on with other rules than this one's,
// as one does that cannot read the stored ones.
func (t *term) compareRules() {
	var differing []string
	for _, m := range t.view.Load().members {
		if t.roll.members[m.Id].Rules != t.roll.digest {
			differing = append(differing, m.Address())
		}
	}
	slices.Sort(differing)
	if len(differing) == 0 {
		t.roll.agreed = time.Now()
	}
	switch {
	case slices.Equal(differing, t.roll.differing):
	case len(differing) == 0:
		t.Log.Info("all nodes have the same rules again", "digest", t.roll.digest)
	case time.Since(t.roll.agreed) < patience: // new rules take a moment to reach every node
		return
	default:
		t.Log.Warn("other nodes have different rules; each region follows those of its owner",
			"nodes", differing, "digest", t.roll.digest)
	}
	t.roll.differing = differing
	t.meter.RulesDiffer.Set(float64(len(differing)))
}
