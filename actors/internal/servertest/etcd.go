//go:build unix

package servertest

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Etcd is one member of a cluster.
type Etcd struct {
	*Process
	Address string
}

// StartEtcd starts a cluster of one, in a new folder.
// The scheme of its clients is http, or https with the flags for that.
func StartEtcd(t testing.TB, scheme string, flags ...string) *Etcd {
	t.Helper()
	return StartEtcds(t, 1, scheme, flags...)[0]
}

// StartEtcds is [StartEtcd] for a cluster of any size.
func StartEtcds(t testing.TB, size int, scheme string, flags ...string) (members []*Etcd) {
	t.Helper()
	Need(t, "etcd")
	var peers []string
	for i := range size {
		peers = append(peers, fmt.Sprintf("m%d=http://%s", i, FreeAddress(t)))
	}
	for _, named := range peers {
		name, peer, _ := strings.Cut(named, "=")
		address := FreeAddress(t)
		command := exec.Command("etcd", slices.Concat(flags, []string{
			"--name", name, "--data-dir", t.TempDir(),
			"--listen-client-urls", scheme + "://" + address, "--advertise-client-urls", scheme + "://" + address,
			"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", strings.Join(peers, ","),
		})...)
		members = append(members, &Etcd{Start(t, command, syscall.SIGKILL), address})
	}
	for _, e := range members {
		Await(t, "etcd answers", func() bool { return strings.Contains(e.Log(), "ready to serve client requests") })
	}
	return members
}
