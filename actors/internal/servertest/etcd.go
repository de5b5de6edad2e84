//go:build unix

package servertest

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// Etcd is a cluster of one member.
type Etcd struct {
	*Process
	Address string
}

// StartEtcd starts a server in a new folder. The scheme of its clients is http, or https with the flags for that.
func StartEtcd(t testing.TB, scheme string, flags ...string) *Etcd {
	t.Helper()
	Need(t, "etcd")
	address, peer := FreeAddress(t), "http://"+FreeAddress(t)
	command := exec.Command("etcd", append(flags,
		"--data-dir", t.TempDir(), "--listen-client-urls", scheme+"://"+address, "--advertise-client-urls", scheme+"://"+address,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)...)
	e := &Etcd{Start(t, command, syscall.SIGKILL), address}
	Await(t, "etcd answers", func() bool { return strings.Contains(e.Log(), "ready to serve client requests") })
	return e
}
