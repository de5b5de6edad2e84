//go:build unix && !race

package cluster_test

import (
	"context"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/servertest"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
)

// TestOneSilentEtcdMemberEvictsNobody pauses a follower and the leader in turn, each for longer than a lease, and then revokes every lease.
func TestOneSilentEtcdMemberEvictsNobody(t *testing.T) {
	slow(t)
	t.Parallel()
	members := servertest.StartEtcds(t, 3, "http")
	var addresses []string
	for _, m := range members {
		addresses = append(addresses, m.Address)
	}
	f := &fleet{TB: t, binary: shipped, etcd: members[0], postgres: servertest.StartPostgres(t)}
	f.launch("MUSTER_ETCD=" + strings.Join(addresses, ","))
	client := must(clientv3.New(clientv3.Config{Endpoints: addresses, Logger: zap.NewNop()}))
	defer client.Close()
	pauseOne := func(leader bool) {
		for _, m := range members {
			ctx, cancel := context.WithTimeout(t.Context(), outage)
			status := must(client.Status(ctx, m.Address))
			if cancel(); (status.Leader == status.Header.MemberId) == leader {
				m.Signal(syscall.SIGSTOP)
				time.Sleep(5 * time.Second)
				m.Signal(syscall.SIGCONT)
				time.Sleep(time.Second)
				return
			}
		}
	}
	pauseOne(false)
	pauseOne(true)
	for _, lease := range must(client.Leases(t.Context())).Leases {
		_, _ = client.Revoke(t.Context(), lease.ID) // it may have run out
	}
	time.Sleep(2 * time.Second)
	for _, n := range f.nodes {
		if strings.Contains(n.Log(), "out of the cluster") || n.metric("muster_cluster_members") != 3 {
			t.Errorf("node %s lost its place", n.address)
		}
	}
}
